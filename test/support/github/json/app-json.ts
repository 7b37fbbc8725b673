import { appIdentity, type Registration } from "../app-identity.js";
import type { Installation } from "../state.js";
import { succeeded, type Delivery } from "../webhooks.js";
import { API, idOf, LONG_AGO, userJson, WEB } from "./user-json.js";

export function appJson(registration: Registration) {
  const url = `${WEB}/apps/${appIdentity.slug}`;
  return {
    ...registration,
    id: appIdentity.id,
    node_id: "A_1",
    client_id: appIdentity.clientId,
    slug: appIdentity.slug,
    name: appIdentity.slug,
    description: null,
    owner: userJson("operator"),
    external_url: url,
    html_url: url,
    created_at: LONG_AGO,
    updated_at: LONG_AGO,
  };
}

export function installationJson({ id, owner }: Installation, registration: Registration) {
  return {
    ...registration,
    id,
    app_id: appIdentity.id,
    app_slug: appIdentity.slug,
    // The spec wants an account to be a user and an enterprise at once.
    account: { ...userJson(owner), name: owner, slug: owner, created_at: null, updated_at: null },
    target_id: idOf(owner),
    target_type: "User",
    repository_selection: "selected",
    single_file_name: null,
    access_tokens_url: `${API}/app/installations/${id}/access_tokens`,
    repositories_url: `${API}/installation/repositories`,
    html_url: `${WEB}/settings/installations/${id}`,
    created_at: LONG_AGO,
    updated_at: LONG_AGO,
    suspended_by: null,
    suspended_at: null,
  };
}

export function deliveryJson(delivery: Delivery) {
  const { payload, status } = delivery;
  const failure = status ? `Invalid HTTP Response: ${status}` : "failed to connect to host";
  return {
    id: BigInt(delivery.id),
    guid: delivery.guid,
    delivered_at: delivery.deliveredAt,
    redelivery: delivery.redelivery,
    duration: 0.01,
    status: succeeded(delivery) ? "OK" : failure,
    status_code: status,
    event: delivery.event,
    action: payload.action ?? null,
    installation_id: payload.installation?.id ?? null,
    repository_id: payload.repository?.id ?? null,
  };
}
