import type { Page } from "@playwright/test";
import type { Schemas } from "../src/api/client";
import { Business, expect, expectAccessible, test } from "./support";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const instructions = (page: Page) => page.getByRole("textbox", { name: "Instruções" });

async function expectReply(page: Page, reply: string) {
  await button(page, "Nova conversa").click();
  await button(page, "Quanto custa?").click();
  await expect(page.getByRole("log")).toContainText(reply);
}

test("a rollback restores the text and keeps the variables", async ({
  page,
  business,
  model,
  owner,
}) => {
  await business.addModel(model);
  const agent = await business.addAgent(
    { instructions: "Ofereça bolo de {{sabor}}." },
    { sabor: "milho" },
  );
  // The reply shows which text and which value reached the model.
  model.otherwise = (request) =>
    `Temos ${/Ofereça (.+?)\./.exec(JSON.stringify(request.messages))?.[1]}`;

  await page.goto(business.path(`/agents/${agent}`));
  await instructions(page).fill("Ofereça torta de {{sabor}}.");
  await expectAccessible(page);
  await button(page, "Testar").click();
  await expectReply(page, "Temos torta de milho");

  await page.goto(business.path("/playground"));
  await expectReply(page, "Temos bolo de milho");
  await expectAccessible(page);
  await page.getByRole("link", { name: "Editar agente" }).click();

  await button(page, "Publicar…").click();
  const dialog = page.getByRole("dialog", { name: "Publicar a versão 2" });
  await expect(dialog.locator("del")).toHaveText("bolo");
  await expect(dialog.locator("ins")).toHaveText("torta");
  await expectAccessible(page);
  await button(page, "Publicar").click();
  await expect(page.getByText("Versão 2 no ar")).toBeVisible();

  await page.getByLabel("Valor de sabor").fill("coco");
  await button(page, "Salvar e aplicar agora").click();
  await expect(page.getByText("Variáveis salvas")).toBeVisible();
  await page.goto(business.path("/playground"));
  await expectReply(page, "Temos torta de coco");

  await page.goto(business.path(`/agents/${agent}?tab=history`));
  const second = page.getByRole("region", { name: "Versão 2" });
  await expect(second).toContainText(`por ${owner.name}`);
  await expect(second.locator("ins")).toHaveText("torta");
  await expectAccessible(page);
  await button(page, "Voltar a esta versão").click();
  await expect(page.getByText("Versão 3 no ar")).toBeVisible();

  await page.goto(business.path("/playground"));
  await expectReply(page, "Temos bolo de coco");
  await button(page, "Por que esta resposta?").click();
  await expect(page.getByRole("dialog")).toContainText(model.name);
});

test("typed text outlives a reload and someone else's save", async ({ page, business, owner }) => {
  const agent = await business.addAgent();
  const read = () => business.call<Schemas["AgentDetail"]>("GET", `/agents/${agent}`);
  const mine = `Chame ${owner.name} para falar de {{frete}}.`;
  await page.goto(business.path(`/agents/${agent}`));
  await instructions(page).fill(mine);
  await page.reload();
  await expect(instructions(page)).toHaveValue(mine);

  const { version, published } = await read();
  const spec = { ...published, instructions: "Texto da colega", tool_rounds: 3 };
  await business.call("PUT", `/agents/${agent}/draft`, { version, spec });
  await button(page, "Salvar rascunho").click();
  await expect(page.getByRole("alert").filter({ hasText: "enquanto você editava" })).toContainText(
    "colega",
  );
  await expect(instructions(page)).toHaveValue(mine);
  await button(page, "Manter o meu").click();

  await button(page, "Adicionar pergunta").click();
  await page.getByRole("textbox", { name: "Pergunta 1" }).fill("Vocês entregam?");
  await page.getByRole("tab", { name: "Comportamento" }).click();
  await page.getByLabel("Espera antes de responder").fill("2,5");
  await expectAccessible(page);
  await button(page, "Salvar rascunho").click();
  await expect(page.getByLabel("Resposta 1")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("Resposta 1").fill("Sim.");
  await button(page, "Salvar rascunho").click();
  await expect(page.getByText("Rascunho salvo")).toBeVisible();
  expect((await read()).draft).toMatchObject({
    instructions: mine,
    tool_rounds: 3,
    debounce_seconds: 2.5,
  });

  await button(page, "Preencher {{frete}}").click();
  await expect(page.getByLabel("Valor de frete")).toBeFocused();
  await page.keyboard.type("grátis");
  await expect(button(page, "Preencher {{frete}}")).toBeHidden();
});

test("agents are created, copied, switched off and deleted", async ({
  page,
  server,
  business,
  operator,
}) => {
  const other = await Business.create(server, operator, "Clínica Sol");
  await other.addAgent({ name: "Sofia" });
  await operator.signIn(page);
  await page.goto(business.path("/agents"));
  await button(page, "Novo agente").click();
  await page.getByLabel("Nome do agente").fill("Lia");
  await page.getByRole("radio", { name: /^Loja/ }).click();
  await expectAccessible(page);
  await button(page, "Criar").click();
  await expect(instructions(page)).toHaveValue(/\{\{/);

  await page.goto(business.path("/agents"));
  await button(page, "Copiar um agente").click();
  await page.getByLabel("Do negócio").selectOption("Clínica Sol");
  await expect(page.getByRole("dialog")).toContainText("Sofia");
  await button(page, "Copiar").click();
  await expect(page.getByRole("heading", { name: "Sofia" })).toBeVisible();

  await page.goto(business.path("/agents"));
  await page.getByRole("switch", { name: "Lia" }).click();
  await expect(page.getByText("Agente desligado")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Ações de Sofia").click();
  await page.getByRole("menuitem", { name: "Excluir" }).click();
  await button(page, "Excluir").click();
  await expect(page.getByText("Agente excluído")).toBeVisible();
  expect(await business.call("GET", "/agents")).toMatchObject({
    items: [{ name: "Lia", enabled: false }],
  });
});

test("a viewer reads an agent but cannot change it", async ({ page, business }) => {
  const agent = await business.addAgent({}, { sabor: "milho" });
  await (await business.addMember("viewer", "Vera Luz")).signIn(page);
  await page.goto(business.path(`/agents/${agent}`));
  await expect(instructions(page)).not.toBeEditable();
  await expect(page.getByLabel("Valor de sabor")).not.toBeEditable();
  await expect(page.getByRole("switch")).toBeDisabled();
  await expect(button(page, "Publicar…")).toBeHidden();
});

test.describe("in a browser outside the tenant's time zone", () => {
  test.use({ timezoneId: "Asia/Tokyo" });

  test("a set of variables is switched now and at a set time", async ({
    page,
    business,
    operator,
  }) => {
    const agent = await business.addAgent();
    const inForce = async () =>
      (await business.call<Schemas["AgentDetail"]>("GET", `/agents/${agent}`)).variables_in_force;
    async function addPrice(section: string, value: string) {
      const region = page.getByRole("region", { name: section });
      await region.getByLabel("Nome da nova variável").fill("preco");
      await page.keyboard.press("Enter");
      await region.getByLabel("Valor de preco").fill(value);
      await region.getByRole("button", { name: "Salvar" }).click();
      await expect(region.getByRole("button", { name: "Salvar" })).toBeHidden();
    }

    await operator.signIn(page);
    await page.goto(business.path("/variables"));
    await addPrice("Para todos os agentes", "R$ 50");
    await button(page, "Novo conjunto").click();
    await page.getByLabel("Nome do conjunto").fill("Lançamento");
    await button(page, "Criar").click();
    await expect(page.getByRole("dialog")).toBeHidden();
    await addPrice("Lançamento", "R$ 39");
    expect(await inForce()).toEqual({ preco: "R$ 50" });

    await button(page, "Ativar agora").click();
    await page.getByRole("dialog").getByRole("button", { name: "Ativar agora" }).click();
    await expect(page.getByRole("region", { name: "Valendo agora" })).toContainText("Lançamento");
    expect(await inForce()).toEqual({ preco: "R$ 39" });

    await page.getByLabel("Trocar para").selectOption("Valores normais");
    await page.getByLabel("Data e hora").fill("2099-06-01T09:00");
    await button(page, "Agendar").click();
    await expect(page.getByText("01/06/2099, 09:00")).toBeVisible();
    const { switches } = await business.call<Schemas["VariablesView"]>("GET", "/variables");
    expect(switches.at(-1)).toEqual({ at: "2099-06-01T12:00:00Z", set: null });
    await expectAccessible(page);

    await button(page, "Excluir").click();
    await page.getByRole("dialog").getByRole("button", { name: "Excluir" }).click();
    await expect(page.getByRole("region", { name: "Lançamento" })).toBeHidden();
    expect(await inForce()).toEqual({ preco: "R$ 50" });
  });
});

test("the playground says when the agent has handed off", async ({
  page,
  business,
  model,
  operator,
}) => {
  await business.addModel(model);
  await business.addAgent();
  model.script({ tool: "hand_off", input: { reason: "Pediu uma pessoa" } }, "Vou chamar a equipe.");
  await operator.signIn(page);
  await page.goto(business.path("/playground"));
  await button(page, "Quero falar com uma pessoa").click();
  await expect(page.getByRole("log")).toContainText("passou esta conversa para a sua equipe");
  await expectReply(page, "Como posso ajudar?");
});
