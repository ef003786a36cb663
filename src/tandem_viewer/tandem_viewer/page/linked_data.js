// The run's Linked Data, through which the page makes every change.

import { Refusal } from "./dom.js";
import { authorization } from "./link.js";

export const JSON_LD = "application/ld+json";
const PREFIXES = "PREFIX ros: <urn:tandem:ros#> PREFIX td: <urn:tandem:ns#> ";

async function request(method, path, headers, body) {
  const options = { method, body, headers: { ...authorization, ...headers } };
  const response = await fetch(`/run${path}`, options).catch(() => {
    throw new Refusal("Tandem is not connected.");
  });
  if (response.ok) return response;
  throw new Refusal((await response.json().catch(() => ({}))).error ?? `Status ${response.status}`);
}

const turtle = (method, path, text, headers = {}) =>
  request(method, path, { "Content-Type": "text/turtle", ...headers }, `${PREFIXES}<> ${text} .`);

export const get = (path, type) => request("GET", path, { Accept: type });
export const remove = (path) => request("DELETE", path);
export const put = (path, text) => turtle("PUT", path, text);
export const postJsonLd = (path, nodes) => request("POST", path, { "Content-Type": JSON_LD }, JSON.stringify(nodes));

/** A resource's nodes, or null once the run is over. */
export async function poll(path) {
  const response = await request("GET", path, { Accept: JSON_LD, "Tandem-Poll": "1" });
  return response.status === 204 ? null : response.json();
}

/** Returns the path of what it has made. */
export async function post(path, text, slug) {
  const response = await turtle("POST", path, text, slug ? { Slug: slug } : {});
  return new URL(response.headers.get("Location")).pathname;
}

/** A point or a quaternion as the fields of a ROS message. */
export const fields = (values) => values.map((value, at) => `ros:${"xyzw"[at]} ${value.toFixed(6)}`).join(" ; ");
export const poseFields = (position, orientation) =>
  `ros:position [ ${fields(position)} ] ; ros:orientation [ ${fields(orientation)} ]`;
export const literal = (text) => JSON.stringify(text.toWellFormed());

/** For a stream of wishes: one is under way at a time, and of those that wait only the last counts. */
export function newestOnly(send) {
  let next = null;
  let sending = null;
  async function drain() {
    try {
      while (next) {
        const wish = next;
        next = null;
        await send(...wish);
      }
    } finally {
      sending = next = null;
    }
  }
  return (...wish) => {
    next = wish;
    return (sending ??= drain());
  };
}
