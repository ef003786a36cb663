// The socket to the viewer. It reconnects by itself until the viewer says goodbye.

import { Refusal } from "./dom.js";

export const token = new URLSearchParams(location.search).get("access_token");
export const authorization = token ? { Authorization: `Bearer ${token}` } : {};
const GOODBYE = 4001;
const LONGEST_PAUSE = 5000;

const waiting = new Map();
let socket;
let count = 0;

/** `onChange` is told "open", "lost" or "closed". */
export function connect(onChange, pause = 250) {
  const query = token ? `?${new URLSearchParams({ access_token: token })}` : "";
  socket = new WebSocket(`ws://${location.host}/socket${query}`);
  socket.onopen = () => {
    pause = 250;
    onChange("open");
  };
  socket.onmessage = ({ data }) => {
    const { id, answer, error } = JSON.parse(data);
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error) reject(new Refusal(error));
    else resolve(answer);
  };
  socket.onclose = ({ code }) => {
    for (const { reject } of waiting.values()) reject(new Refusal("The connection was lost."));
    waiting.clear();
    onChange(code === GOODBYE ? "closed" : "lost");
    if (code !== GOODBYE) setTimeout(() => connect(onChange, Math.min(2 * pause, LONGEST_PAUSE)), pause);
  };
}

export function ask(question, parameters = {}) {
  if (socket.readyState !== WebSocket.OPEN) return Promise.reject(new Refusal("Tandem is not connected."));
  socket.send(JSON.stringify([++count, question, parameters]));
  return new Promise((resolve, reject) => waiting.set(count, { resolve, reject }));
}
