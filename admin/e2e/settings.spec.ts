import { expect, expectAccessible, test } from "./support";

test("an edit never overwrites someone else's", async ({ page, business, owner }) => {
  const name = page.getByLabel("Nome do negócio");
  await page.goto(business.path("/settings"));
  await name.fill("Aurora Pães");
  await expectAccessible(page);
  const { version } = await business.call<{ version: number }>("GET", "");
  await business.call("PATCH", "", { version, name: "Aurora Doces" });

  await page.getByRole("button", { name: "Salvar" }).click();
  await page.getByRole("button", { name: "Carregar os dados atuais" }).click();
  await expect(name).toHaveValue("Aurora Doces");
  await name.fill("Aurora Pães e Doces");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Aurora Pães e Doces" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Salvar" })).toBeDisabled();
  expect(await owner.call("GET", "/me")).toMatchObject({
    tenants: [{ name: "Aurora Pães e Doces" }],
  });
});

test("a second tier reuses the stored key, and is saved only if it answers", async ({
  page,
  business,
  model,
}) => {
  await business.addModel(model);
  await (await business.addMember("admin", "Bia Melo")).signIn(page);
  const fast = page.getByRole("region", { name: "Rápido" });
  await page.goto(business.path("/settings?tab=models"));
  await fast.getByRole("button", { name: "Configurar" }).click();
  await page.getByLabel("Nome do modelo").fill("nao-existe");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("não respondeu ao teste");
  await expectAccessible(page);
  await page.getByLabel("Nome do modelo").fill(model.name);
  await page.keyboard.press("Enter");
  await expect(fast).toContainText(model.name);

  await (await business.addMember("viewer", "Caio Reis")).signIn(page);
  await page.reload();
  await expect(fast).toContainText(model.name);
  await expect(fast.getByRole("button")).toHaveCount(0);
  await expectAccessible(page);
});
