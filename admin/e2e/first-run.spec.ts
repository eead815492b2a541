import { Business, expect, expectAccessible, password, test } from "./support";

test("a first run goes from the set-up link to a reply on WhatsApp", async ({
  page,
  server,
  model,
  evolution,
}) => {
  const button = (name: string) => page.getByRole("button", { name, exact: true });

  await test.step("the account and the business", async () => {
    await page.goto(server.setupLink);
    await page.getByLabel("Seu nome").fill("Ana Lima");
    await page.getByLabel("E-mail").fill("ana@example.com");
    await page.getByLabel("Senha").fill("curta");
    await button("Criar conta").click();
    await expect(page.getByText("Use pelo menos 10 caracteres.")).toBeVisible();
    await expectAccessible(page);
    await page.getByLabel("Senha").fill(password);
    await button("Criar conta").click();

    await page.getByLabel("Nome do negócio").fill("Padaria Aurora");
    await expectAccessible(page);
    await button("Começar").click();
    await expect(page.getByText("0 de 4")).toBeVisible();
    await expect(page.getByText("como operador")).toBeHidden();
  });

  await test.step("a wrong model key, then the right one", async () => {
    await expect(page.getByRole("link", { name: /console\.anthropic\.com/ })).toBeVisible();
    await page.getByRole("radio", { name: "Outro" }).click();
    await page.getByLabel("Endereço do serviço").fill(model.url);
    await page.getByLabel("Nome do modelo").fill(model.name);
    await page.getByLabel("Chave do provedor").fill("sk-errada");
    await button("Testar e salvar").click();
    await expect(page.getByText("O provedor recusou esta chave")).toBeVisible();
    await expectAccessible(page);
    await page.getByLabel("Chave do provedor").fill(model.key);
    await button("Testar e salvar").click();
    await expect(page.getByText("1 de 4")).toBeVisible();
  });

  await test.step("an agent from a starter", async () => {
    await button("Criar agente").click();
    await expect(page.getByText("Responda pelo menos a esta pergunta.")).toBeVisible();
    await page.getByLabel("O que você vende").fill("Bolo de cenoura, R$ 45.");
    await page.getByLabel("Qual é o horário").fill("Todo dia, das 7h às 19h");
    await expectAccessible(page);
    await button("Criar agente").click();
  });

  await test.step("a reply in the playground", async () => {
    model.otherwise = "O bolo de cenoura custa R$ 45.";
    await expect(page.getByLabel("Mensagem de teste")).toBeInViewport();
    await page.getByLabel("Mensagem de teste").fill("Quanto custa o bolo?");
    await page.keyboard.press("Enter");
    await expect(page.getByText("O bolo de cenoura custa R$ 45.")).toBeVisible();
    expect(JSON.stringify(model.requests.at(-1))).toContain("Todo dia, das 7h às 19h");
    await expectAccessible(page);
    await button("Gostei, continuar").click();
  });

  await test.step("the QR code", async () => {
    await page.getByLabel("Endereço do servidor").fill(evolution.url);
    await page.getByLabel("Chave da API").fill(evolution.key);
    await button("Gerar QR code").click();
    const code = page.getByRole("img", { name: "QR code" });
    await expect
      .poll(() => code.evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBeGreaterThan(0);
    await expectAccessible(page);
    await evolution.scan();
    await button("Concluir").click();
    await expect(page.getByRole("heading", { name: "Tudo pronto!" })).toBeVisible();
    await expectAccessible(page);
  });

  await test.step("a customer is answered", async () => {
    model.otherwise = "Abrimos todo dia, das 7h às 19h.";
    await evolution.receive({ name: "Maria Souza", phone: "5511987654321", text: "Abrem hoje?" });
    await expect
      .poll(() => evolution.sent)
      .toMatchObject([{ phone: "5511987654321", text: "Abrimos todo dia, das 7h às 19h." }]);
    await page.getByRole("link", { name: "Abrir as conversas" }).click();
    await expect(page.getByText("Maria Souza").first()).toBeVisible();
  });

  await page.goto(server.setupLink);
  await expect(page.getByRole("heading", { name: "Este link não vale mais" })).toBeVisible();
  await expectAccessible(page);
});

test("an agent that came with a template asks only for its variables", async ({
  page,
  server,
  operator,
}) => {
  const clinic = await Business.create(server, operator, "Clínica Sol", "clinic");
  await (await clinic.addMember("owner", "Ana Lima")).signIn(page);
  await page.goto(clinic.path("/start?step=agent"));
  await page.getByLabel("Quais convênios").fill("Só particular");
  await page.getByRole("button", { name: "Salvar e continuar" }).click();
  await expect(page.getByText("1 de 4")).toBeVisible();
  expect(await clinic.call("GET", "/agents/sofia")).toMatchObject({
    variables: { convenios: "Só particular" },
  });
});
