import { Business, expect, expectAccessible, password, test } from "./support";

test("signing in leads back to the page that was asked for", async ({ page, business }) => {
  const ana = await business.addMember("owner", "Ana Lima");
  await page.goto("/account");
  await page.getByLabel("E-mail").fill(ana.email);
  await page.getByLabel("Senha").fill("não é esta");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toHaveText("E-mail ou senha incorretos.");
  await page.getByRole("button", { name: "Esqueci minha senha" }).click();
  await expect(page.getByText("um link para criar outra")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Senha").fill(password);
  await page.keyboard.press("Enter");

  await page.getByLabel("Nome", { exact: true }).fill("Ana Souza");
  await expect(page.getByRole("button", { name: "Desconectar" })).toHaveCount(1);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Salvar" }).click();
  await expect(page.getByRole("button", { name: "Ana Souza" })).toBeVisible();

  await page.getByLabel("Senha atual").fill(password);
  await page.getByLabel("Nova senha").fill("outra senha comprida");
  await page.getByRole("button", { name: "Trocar senha" }).click();
  await expect(page.getByText("Senha trocada")).toBeVisible();
  await expect(page.getByRole("button", { name: "Desconectar" })).toHaveCount(0);
  await expect(ana.call("GET", "/me")).rejects.toThrow("signed_out");
});

test("after too many wrong passwords, the page says how long to wait", async ({ page }) => {
  const data = { email: "ana@example.com", password: "não é esta" };
  for (let attempt = 0; attempt < 8; attempt++) {
    await page.request.post("/api/session", { data, headers: { "X-Lastro-Csrf": "1" } });
  }
  await page.goto("/sign-in");
  await page.getByLabel("E-mail").fill(data.email);
  await page.getByLabel("Senha").fill(data.password);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toHaveText(/Tente de novo em \d+ minutos/);
});

test("someone invited to a second business keeps their password, then picks", async ({
  page,
  server,
  operator,
  owner,
}) => {
  const other = await Business.create(server, operator, "Clínica Sol");
  const invitation = { email: owner.email, role: "viewer" };
  const { token } = await other.call<{ token: string }>("POST", "/invitations", invitation);
  await page.goto(`/link#${token}`);
  await expect(page.getByText("Você já tem uma conta.")).toBeVisible();
  await page.getByLabel("Senha").fill(password);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Clínica Sol" })).toBeVisible();

  await page.evaluate(() => localStorage.clear());
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Escolha um negócio" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Padaria Aurora Proprietário" }).click();
  await expect(page).toHaveURL(/\/t\/padaria-aurora/);
});
