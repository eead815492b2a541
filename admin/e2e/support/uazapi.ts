import * as v from "valibot";
import { qrCode } from "./qrCode";
import { StandIn, type Answer, type Call } from "./standIn";

const NewInstance = v.object({ name: v.string() });
const Webhook = v.object({ enabled: v.boolean(), url: v.string(), events: v.array(v.string()) });

/** A Uazapi server with room for one instance. It covers pairing only. */
export class Uazapi extends StandIn {
  readonly adminToken = "stand-in-admin-token";
  status: "disconnected" | "connecting" | "connected" = "disconnected";
  webhooks: v.InferOutput<typeof Webhook>[] = [];
  private token?: string;

  protected answer({ method, path, headers, body }: Call): Answer {
    if (`${method} ${path}` === "POST /instance/create") {
      if (headers.admintoken !== this.adminToken) return [401, { error: "Unauthorized" }];
      if (!v.is(NewInstance, body)) return [400, { error: "Missing name" }];
      this.token = "stand-in-instance-token";
      return [200, { token: this.token, instance: this.instance() }];
    }
    if (!this.token || headers.token !== this.token) return [401, { error: "Invalid token" }];
    switch (`${method} ${path}`) {
      case "POST /instance/connect":
        this.status = "connecting";
        return [200, { instance: this.instance() }];
      case "GET /instance/status":
        return [200, { instance: this.instance() }];
      case "POST /webhook":
        if (!v.is(Webhook, body)) return [400, { error: "Invalid payload" }];
        this.webhooks = [body];
        return [200, this.webhooks];
      case "GET /webhook":
        return [200, this.webhooks];
      default:
        return [404, { error: "Not Found" }];
    }
  }

  private instance() {
    return { status: this.status, qrcode: this.status === "connecting" ? qrCode("uazapi") : "" };
  }
}
