// Plays the knocks of parts that meet.

import { state } from "../state.js";
import { bodies } from "../scene/bodies.js";

// Simulated seconds. A larger step in time is a jump, and is silent.
const LONGEST_STEP = 2;
let audio = null;
let heardUpTo = 0;

/** Those since the last call. A browser allows sound only once the user has touched the page. */
export function playKnocks(isAudible) {
  const [since, now] = [heardUpTo, state.time];
  heardUpTo = Math.max(now, ...state.knocks.map((it) => it.time));
  if (!isAudible || now - since > LONGEST_STEP || !navigator.userActivation?.hasBeenActive) return;
  for (const { body, loudness } of state.knocks.filter((it) => it.time > since && bodies.has(it.body))) {
    audio ??= new AudioContext();
    const { rate, samples } = bodies.get(body).userData.knock;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: rate });
    buffer.copyToChannel(Float32Array.from(samples, (it) => it * loudness), 0);
    const source = new AudioBufferSourceNode(audio, { buffer });
    source.connect(audio.destination);
    source.start();
  }
}
