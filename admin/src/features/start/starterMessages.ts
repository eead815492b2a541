import { defineMessages } from "@/i18n";

export const starterMessages = defineMessages({
  "pt-BR": {
    kinds: {
      shop: { label: "Loja", description: "Produtos, pedidos e entrega" },
      clinic: { label: "Clínica", description: "Consultas e convênios" },
      courses: { label: "Cursos", description: "Inscrições e alunos" },
      services: { label: "Serviços", description: "Orçamentos e visitas" },
    },
    forExample: (example: string) => `Ex.: ${example}`,
    questions: {
      products: {
        label: "O que você vende, e por quanto?",
        example: "Bolo de cenoura, R$ 45. Pão de queijo, R$ 4.",
      },
      hours: {
        label: "Qual é o horário de atendimento?",
        example: "Segunda a sábado, das 8h às 18h",
      },
      address: { label: "Qual é o endereço?", example: "Rua das Flores, 120, Centro" },
      delivery: {
        label: "Como funciona a entrega?",
        example: "No bairro, por R$ 6, em até 1 hora",
      },
      payment: {
        label: "Quais formas de pagamento você aceita?",
        example: "Pix, cartão e dinheiro",
      },
      specialties: {
        label: "Quais são as especialidades e os valores?",
        example: "Dermatologia, R$ 280 a consulta",
      },
      insurance: {
        label: "Quais convênios você aceita?",
        example: "Só particular, com recibo para reembolso",
      },
      courses: {
        label: "Quais são os cursos e os preços?",
        example: "Confeitaria para iniciantes, R$ 297",
      },
      enrolment_link: {
        label: "Qual é o link de inscrição?",
        example: "https://example.com/inscricao",
      },
      guarantee: { label: "Qual é a garantia?", example: "7 dias para pedir o dinheiro de volta" },
      access: {
        label: "Como o aluno acessa as aulas?",
        example: "Pelo link enviado por e-mail, por 1 ano",
      },
      services: {
        label: "Quais serviços você faz, e por quanto?",
        example: "Pintura, de R$ 25 a R$ 40 o metro quadrado",
      },
      area: { label: "Onde você atende?", example: "Campinas e cidades vizinhas" },
    },
  },
  en: {
    kinds: {
      shop: { label: "Shop", description: "Products, orders and delivery" },
      clinic: { label: "Clinic", description: "Appointments and health plans" },
      courses: { label: "Courses", description: "Enrolment and students" },
      services: { label: "Services", description: "Quotes and visits" },
    },
    forExample: (example: string) => `E.g. ${example}`,
    questions: {
      products: {
        label: "What do you sell, and for how much?",
        example: "Carrot cake, $15. Cheese bread, $2.",
      },
      hours: { label: "What are your opening hours?", example: "Monday to Saturday, 8 am to 6 pm" },
      address: { label: "What is the address?", example: "120 High Street" },
      delivery: { label: "How does delivery work?", example: "Nearby, for $3, within an hour" },
      payment: { label: "How can customers pay?", example: "Pix, card and cash" },
      specialties: {
        label: "What are the specialties and their fees?",
        example: "Dermatology, $90 a visit",
      },
      insurance: {
        label: "Which health plans do you take?",
        example: "None, but we give receipts for refunds",
      },
      courses: {
        label: "What are the courses and their prices?",
        example: "Baking for beginners, $97",
      },
      enrolment_link: {
        label: "What is the enrolment link?",
        example: "https://example.com/enrol",
      },
      guarantee: { label: "What is the guarantee?", example: "Money back within 7 days" },
      access: {
        label: "How do students reach the lessons?",
        example: "By a link sent by email, for a year",
      },
      services: {
        label: "What services do you offer, and for how much?",
        example: "Painting, $8 to $12 a square metre",
      },
      area: { label: "Where do you work?", example: "Campinas and nearby towns" },
    },
  },
});

/** The question for each variable of the pt-BR starters. The English ones use the questions' own names. */
export const portugueseVariables: Record<string, keyof typeof starterMessages.en.questions> = {
  produtos: "products",
  horario: "hours",
  endereco: "address",
  entrega: "delivery",
  pagamento: "payment",
  especialidades: "specialties",
  convenios: "insurance",
  cursos: "courses",
  link_de_inscricao: "enrolment_link",
  garantia: "guarantee",
  acesso: "access",
  servicos: "services",
  regiao: "area",
};
