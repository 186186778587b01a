/** The part of the cylinder that is worth showing. */

export const NARROWEST_DEG = 24;

/** The values between which nearly all of a column of `gaze` lies while the eyes are open. */
export function gazeRange({ gaze, blink }, column) {
  const stride = 2 * Math.ceil(gaze.length / 20000);
  const values = [];
  for (let i = column; i < gaze.length; i += stride) {
    if (!Number.isNaN(gaze[i]) && !blink[i >> 1]) values.push(gaze[i]);
  }
  const sorted = Float32Array.from(values).sort();
  const [low, high] = [0.01, 0.99].map((share) => sorted[Math.floor(sorted.length * share)] ?? 0);
  const half = Math.max(high - low, NARROWEST_DEG / 2) * 0.64;
  return [(low + high) / 2 - half, (low + high) / 2 + half];
}
