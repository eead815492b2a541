import { request, type APIRequestContext, type Page } from "@playwright/test";
import type { Schemas } from "../../src/api/client";
import type { Evolution } from "./evolution";
import type { Model } from "./model";
import type { Server } from "./server";

export const password = "uma senha comprida";

/** Someone with an account and a session of their own. */
export class Person {
  private constructor(
    readonly name: string,
    readonly email: string,
    private session: APIRequestContext,
  ) {}

  /** Opens an account with the token of a set-up link or an invitation. */
  static async accept(server: Server, token: string, name: string, email: string) {
    const extraHTTPHeaders = { "X-Lastro-Csrf": "1" };
    const session = await request.newContext({ baseURL: server.url, extraHTTPHeaders });
    const person = new Person(name, email, session);
    await person.call("POST", "/links/accept", { token, name, email, password });
    return person;
  }

  /** Calls `/api` followed by `path`, and throws on a refusal. */
  async call<Output = unknown>(method: string, path: string, data?: object): Promise<Output> {
    const response = await this.session.fetch(`/api${path}`, { method, data });
    if (!response.ok()) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.json();
  }

  /** Gives a page this person's session. */
  async signIn(page: Page) {
    await page.context().addCookies((await this.session.storageState()).cookies);
  }
}

/** A tenant, set up through the API by the operator. */
export class Business {
  private constructor(
    readonly slug: string,
    private server: Server,
    private operator: Person,
  ) {}

  static async create(server: Server, operator: Person, name: string, template?: string) {
    const { slug } = await operator.call<{ slug: string }>("POST", "/tenants", { name, template });
    return new Business(slug, server, operator);
  }

  /** The address of one of its pages: `page.goto(business.path("/inbox"))`. */
  path(page = "") {
    return `/t/${this.slug}${page}`;
  }

  /** Calls one of the tenant's operations: `business.call("GET", "/agents")`. */
  call<Output = unknown>(method: string, path: string, data?: object) {
    return this.operator.call<Output>(method, `/tenants/${this.slug}${path}`, data);
  }

  async addMember(role: Schemas["Role"], name: string) {
    const email = `${name.normalize("NFD").replace(/\W/g, "").toLowerCase()}@example.com`;
    const { token } = await this.call<{ token: string }>("POST", "/invitations", { email, role });
    return Person.accept(this.server, token, name, email);
  }

  async addModel(model: Model) {
    const { version } = await this.call<{ version: number }>("GET", "/models");
    const fields = { model: model.name, base_url: model.url, api_key: model.key };
    await this.call("PUT", "/models/default", {
      version,
      provider: "openai-compatible",
      ...fields,
    });
  }

  /** An agent that answers without pauses. Returns its slug. */
  async addAgent(spec: Partial<Schemas["AgentSpec"]> = {}, variables?: Record<string, string>) {
    const usual = { name: "Clara", instructions: "Atenda os clientes da padaria com simpatia." };
    const body = { spec: { ...usual, debounce_seconds: 0, pacing: false, ...spec }, variables };
    return (await this.call<{ slug: string }>("POST", "/agents", body)).slug;
  }

  /** A number that is connected and answered by `agent`. Returns the channel's slug. */
  async addChannel(evolution: Evolution, agent: string, fields: object = {}) {
    const account = { provider: "evolution", base_url: evolution.url, api_key: evolution.key };
    const body = { name: "WhatsApp", agent, ...account, ...fields };
    const { slug } = await this.call<{ slug: string }>("POST", "/channels", body);
    await this.call("POST", `/channels/${slug}/connect`, {});
    await evolution.scan();
    await this.call("GET", `/channels/${slug}/state`);
    return slug;
  }
}
