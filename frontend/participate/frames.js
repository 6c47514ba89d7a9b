// Times what is on screen in whole display frames. A timer would fire between frames.

const REMEMBERED_GAPS = 60;
const gaps = [];

// Code that awaits this runs before the frame is painted, so what it changes appears in that frame.
const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));

export const roundMs = (ms) => Math.round(ms * 10) / 10;

/** The display's usual time between frames, in ms. */
export function frameMs() {
  return gaps.toSorted((a, b) => a - b)[gaps.length >> 1] ?? 1000 / 60;
}

/**
 * Shows each phase of `durations` ({phase: ms}) until the frame nearest its end, and returns the same
 * object with the times really shown. It resolves within the frame that should replace the last phase.
 */
export async function play(durations, showPhase) {
  const shown = {};
  let now = await nextFrame();
  for (const [phase, ms] of Object.entries(durations)) {
    const start = now;
    showPhase(phase);
    do {
      const previous = now;
      now = await nextFrame();
      if (gaps.push(now - previous) > REMEMBERED_GAPS) gaps.shift();
    } while (now + frameMs() / 2 < start + ms);
    shown[phase] = roundMs(now - start);
  }
  return shown;
}
