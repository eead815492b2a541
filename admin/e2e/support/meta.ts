import { StandIn, type Answer, type Call } from "./standIn";

/** Meta's Graph API with one phone number. It covers looking that number up. */
export class Meta extends StandIn {
  readonly accessToken = "stand-in-access-token";
  readonly phoneNumberId = "100000000000501";

  get url() {
    return `${this.origin}/v23.0`;
  }

  protected answer({ method, path, headers }: Call): Answer {
    if (headers.authorization !== `Bearer ${this.accessToken}`)
      return [401, { error: { code: 190, message: "Invalid OAuth access token." } }];
    if (`${method} ${path}` !== `GET /v23.0/${this.phoneNumberId}`)
      return [400, { error: { code: 100, message: "Unsupported request." } }];
    return [200, { id: this.phoneNumberId }];
  }
}
