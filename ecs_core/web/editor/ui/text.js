/** Times and counts in words. */

import { total } from "../labels/spans.js";

/** `1:05.240`, or `1:02:05.240` from an hour on. */
export function clock(time, decimals = 3) {
  const whole = Math.floor(time / 1000);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const pad = (number, digits = 2) => String(number).padStart(digits, "0");
  const fraction = decimals ? `.${pad(Math.floor(time % 1000), 3).slice(0, decimals)}` : "";
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}${fraction}`;
}

/** `0.48 s`, `12.5 s`, or a clock time from a minute on. */
export function length(time) {
  return time < 60000 ? `${(time / 1000).toFixed(time < 10000 ? 2 : 1)} s` : clock(time, 0);
}

/** `0:07.4 · 0.90 s`. @param {import("../labels/spans.js").Span} span */
export const moment = ([start, end]) => `${clock(start, 1)} · ${length(end - start)}`;

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** `4.20 s would change, in 3 stretches`. @param {import("../labels/spans.js").Span[]} spans */
export const wouldChange = (spans) =>
  `${length(total(spans))} would change, in ${counted(spans.length, "stretch", "stretches")}`;
