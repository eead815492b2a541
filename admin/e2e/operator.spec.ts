import { Business, expect, expectAccessible, test } from "./support";

test("an operator makes a business from a saved template and invites its owner", async ({
  page,
  operator,
  server,
}) => {
  const business = await Business.create(server, operator, "Doces da Ana");
  await business.addAgent({ name: "Dora" });
  await operator.signIn(page);
  await page.goto("/");
  await page.getByRole("button", { name: "Ações para Doces da Ana" }).click();
  await page.getByRole("menuitem", { name: "Salvar como modelo" }).click();
  await page.getByLabel("Nome do modelo").fill("Padarias");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Novo negócio" }).click();
  await page.getByLabel("Nome do negócio").fill("Pão Quente");
  await page.getByLabel("Começar com").selectOption("Padarias");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Criar e convidar" }).click();
  await page.getByLabel("E-mail").fill("rui@example.com");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Pronto" }).click();
  expect(await operator.call("GET", "/tenants/pao-quente/agents")).toMatchObject({
    items: [{ name: "Dora" }],
  });
  expect(await operator.call("GET", "/tenants/pao-quente/invitations")).toMatchObject({
    items: [{ email: "rui@example.com", role: "owner" }],
  });

  await page.getByRole("link", { name: "Pão Quente" }).click();
  await expect(page.getByText("Você está em Pão Quente como operador.")).toBeVisible();
  await page.getByRole("link", { name: "Auditoria" }).click();
  await expect(
    page.getByRole("button", { name: "Olga Prado convidou rui@example.com" }),
  ).toContainText("Operador");
  await expectAccessible(page);

  await page.getByRole("link", { name: "Voltar à operação" }).click();
  await page.getByRole("tab", { name: "Modelos" }).click();
  await page.getByRole("button", { name: "Excluir" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Excluir" }).click();
  await expect(page.getByText("Nenhum modelo salvo")).toBeVisible();
  await page.getByRole("tab", { name: "Auditoria" }).click();
  await expect(page.getByText("Olga Prado excluiu o modelo de negócio Padarias")).toBeVisible();
  await expectAccessible(page);
});

test("an operator makes a new-password link for any account but their own", async ({
  page,
  operator,
  business,
}) => {
  const ana = await business.addMember("owner", "Ana Lima");
  await operator.signIn(page);
  await page.goto("/operator?tab=accounts");
  await page.getByLabel("E-mail").fill(operator.email);
  await page.getByRole("button", { name: "Remover acesso de operador" }).click();
  await page.getByRole("button", { name: "Remover", exact: true }).click();
  await expect(page.getByText("Esta é a sua conta.")).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expectAccessible(page);

  await page.getByLabel("E-mail").fill(ana.email);
  await page.keyboard.press("Enter");
  await page.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(page.getByRole("heading", { name: "Crie uma nova senha" })).toBeVisible();
  await expect(page.getByLabel("E-mail")).toHaveValue(ana.email);
});
