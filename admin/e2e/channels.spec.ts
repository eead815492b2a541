import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./support";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

test.beforeEach(async ({ business, operator, page }) => {
  await business.addAgent();
  await operator.signIn(page);
});

test("a wrong key is corrected without leaving a second channel", async ({
  page,
  business,
  evolution,
}) => {
  await page.clock.install();
  await page.goto(business.path("/channels"));
  await button(page, "Conectar WhatsApp").click();
  await page.getByLabel("Endereço do servidor").fill(evolution.url);
  await page.getByLabel("Chave da API").fill("a wrong key");
  await button(page, "Gerar QR code").click();
  await expect(page.getByText("O provedor recusou a chave")).toBeVisible();
  expect(await business.call("GET", "/channels")).toMatchObject({ items: [] });
  await expectAccessible(page);

  await page.getByLabel("Chave da API").fill(evolution.key);
  await button(page, "Gerar QR code").click();
  const code = page.getByRole("img", { name: "QR code" });
  const first = await code.getAttribute("src");
  await expectAccessible(page);
  await page.clock.fastForward(31_000);
  await expect(code).not.toHaveAttribute("src", String(first));

  await evolution.scan();
  await button(page, "Concluir").click();
  await expect(
    page
      .getByRole("region", { name: "WhatsApp principal" })
      .getByText("Conectado", { exact: true }),
  ).toBeVisible();
  expect(await business.call("GET", "/channels")).toMatchObject({ items: [{ shadow: false }] });
});

test("a new Uazapi instance is paired by QR code", async ({ page, business, uazapi }) => {
  await page.goto(business.path("/channels"));
  await button(page, "Conectar WhatsApp").click();
  await page.getByRole("radio", { name: "Uazapi" }).click();
  await page.getByLabel("Endereço do servidor").fill(uazapi.origin);
  await page.getByLabel("Token de administrador").fill(uazapi.adminToken);
  await button(page, "Gerar QR code").click();
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  expect(uazapi.webhooks[0].url).toContain(`/webhooks/${business.slug}/`);

  uazapi.status = "connected";
  await button(page, "Concluir").click();
  await expect(page.getByText("Conectado", { exact: true })).toBeVisible();
});

test("Meta's guide shows a URL and a token that pass the handshake", async ({
  page,
  business,
  meta,
  request,
}) => {
  // The form has no field for Meta's address, so the stand-in's is added on the way.
  await page.route("**/api/tenants/*/channels", (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), base_url: meta.url } }),
  );
  await page.goto(business.path("/channels"));
  await button(page, "Conectar WhatsApp").click();
  await page.getByRole("radio", { name: "Meta" }).click();
  await page.getByLabel("Identificação do número de telefone").fill(meta.phoneNumberId);
  await page.getByLabel("Token de acesso permanente").fill("a-wrong-token");
  await page.getByLabel("Chave secreta do app").fill("stand-in-app-secret");
  await button(page, "Continuar").click();
  await expect(page.getByText("O provedor recusou a chave")).toBeVisible();

  await page.getByLabel("Token de acesso permanente").fill(meta.accessToken);
  await button(page, "Continuar").click();
  const shown = (name: string) => page.getByRole("textbox", { name }).inputValue();
  const params = {
    "hub.mode": "subscribe",
    "hub.verify_token": await shown("Token de verificação"),
    "hub.challenge": "1158201444",
  };
  const handshake = await request.get(await shown("URL de callback"), { params });
  expect(await handshake.text()).toBe("1158201444");
  await button(page, "Verificar conexão").click();
  await expect(page.getByText("A Meta aceitou o token")).toBeVisible();
  await expectAccessible(page);
});

test("an attached instance gets its previous webhook back", async ({
  page,
  business,
  evolution,
}) => {
  const previous = {
    enabled: true,
    url: `${evolution.url}/other-system`,
    events: ["MESSAGES_UPSERT"],
  };
  evolution.instances.push({ name: "loja", state: "open", webhook: previous });

  await page.goto(business.path("/channels"));
  await button(page, "Conectar WhatsApp").click();
  await page.getByLabel("Já tenho uma instância").check();
  await page.getByLabel("Endereço do servidor").fill(evolution.url);
  await page.getByLabel("Nome da instância").fill("loja");
  await page.getByLabel("Chave da API").fill(evolution.key);
  await page.getByRole("switch", { name: "Modo observação" }).check();
  await button(page, "Usar esta instância").click();
  await expect(page.getByRole("dialog")).toContainText("Guardamos o endereço anterior");
  expect(evolution.instance().webhook?.url).toContain(`/webhooks/${business.slug}/`);

  await button(page, "Concluir").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByText("Modo observação")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Restaurar webhook anterior").click();
  await expect(page.getByText("Webhook restaurado")).toBeVisible();
  expect(evolution.instance().webhook).toMatchObject(previous);
  await expect(page.getByText("Sem receber mensagens")).toBeVisible();

  await page.getByRole("link", { name: "Editar" }).click();
  await page.getByLabel("Nome do canal").fill("Balcão");
  await expectAccessible(page);
  await button(page, "Salvar").click();
  await page
    .getByRole("region", { name: "Balcão" })
    .getByRole("button", { name: "Remover" })
    .click();
  await page.getByRole("dialog").getByRole("button", { name: "Remover" }).click();
  await expect(page.getByText("Nenhum número conectado")).toBeVisible();
});

test("a disconnection raises an alert until the number is back", async ({
  page,
  business,
  evolution,
}) => {
  await business.addChannel(evolution, "clara", { name: "Balcão" });
  await page.goto(business.path("/agents"));
  await expect(page.getByRole("cell", { name: "Balcão" })).toBeVisible();
  const alert = page.getByRole("alert").filter({ hasText: "“Balcão” está desconectado" });
  await expect(alert).toBeHidden();

  await evolution.disconnect();
  await expect(alert).toBeVisible();
  await expectAccessible(page);
  await alert.getByRole("link", { name: "Reconectar" }).click();
  await button(page, "Conectar agora").click();
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  await evolution.scan();
  await button(page, "Concluir").click();
  await expect(page.getByText("Conectado", { exact: true })).toBeVisible();
  await expect(alert).toBeHidden();
});

test("a provider outside this machine brings a warning about our address", async ({
  page,
  business,
  evolution,
}) => {
  await business.addChannel(evolution, "clara");
  const warning = page.getByRole("note").filter({ hasText: "--public-url" });
  await page.goto(business.path("/channels"));
  await expect(page.getByText("Conectado", { exact: true })).toBeVisible();
  await expect(warning).toBeHidden();

  // Only the page is told of another address; the server goes on calling the stand-in.
  const { items } = await business.call<{ items: object[] }>("GET", "/channels");
  const json = { items: items.map((item) => ({ ...item, base_url: "https://evo.example.com" })) };
  await page.route(/\/api\/.*\/channels\?/, (route) => route.fulfill({ json }));
  await page.reload();
  await expect(warning).toBeVisible();
  await expectAccessible(page);
});
