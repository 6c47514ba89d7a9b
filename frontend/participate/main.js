// A participant's visit: consent or resuming, the blocks of trials, then thanks.

import { h } from "../ui/dom.js";
import { ask, paragraphs, showScreen, withTerm } from "./screens.js";
import {
  allStored,
  call,
  connection,
  kept,
  newSessionKey,
  NOT_FOUND,
  queueAnswer,
  Refusal,
  sendLeftovers,
} from "./server.js";
import { runTrial } from "./trials.js";

const LEAST_FIGURE_WIDTH = 240;

let offlineText = "No connection. Trying again.";
const status = document.querySelector("#connection");
connection.addEventListener("offline", () => (status.textContent = offlineText));
connection.addEventListener("online", () => (status.textContent = ""));

/** The session that this browser began last, unless it has been erased. */
async function earlierSession() {
  const key = kept.get("session");
  if (!key) return null;
  try {
    return { key, ...(await call("GET", `/sessions/${key}`)) };
  } catch (refusal) {
    if (refusal.status === NOT_FOUND) return null;
    throw refusal;
  }
}

async function enter(texts, open) {
  const earlier = await earlierSession();
  // Its last answers have only now been stored, and it has not been thanked.
  if (earlier && earlier.answered === earlier.trials.length) return earlier;
  // A lab computer is shared: never assume that whoever opens the page is the one who left it.
  if (earlier && (await ask(texts.title, paragraphs(texts.unfinished), texts.resume, texts.restart)) === 0) {
    return earlier;
  }
  if (!open) return null;
  await ask(texts.title, paragraphs(texts.consent), texts.agree);
  showScreen(texts.title);
  const key = newSessionKey();
  kept.set("session", key);
  kept.remove("begun");
  return { key, ...(await call("PUT", `/sessions/${key}`)) };
}

function instructions({ task, delay_ms, condition }, texts) {
  const parts = {
    reconstruction: [delay_ms ? texts.delayed : texts.simultaneous, texts.wheel_controls],
    choice: [texts.choice, texts.choice_controls],
    rating: [withTerm(texts.rating, condition), texts.rating_controls],
  };
  return parts[task]?.map(paragraphs);
}

async function runSession(session, texts) {
  const { key, trials, answered } = session;
  const begunBefore = kept.get("begun");
  const blockCount = session.blocks.filter((block) => block.task !== "debriefing").length;
  for (let number = answered; number < trials.length; number += 1) {
    const trial = trials[number];
    const text =
      (number === answered || trial.block !== trials[number - 1].block) && instructions(trial, texts);
    if (text)
      await ask(blockCount > 1 ? `${trial.block + 1} / ${blockCount}` : texts.title, text, texts.begin);
    kept.set("begun", number);
    const answer = await runTrial(trial, { ...session, texts }, number / trials.length);
    answer.interrupted ||= begunBefore === String(number);
    queueAnswer(key, number, answer);
  }
}

async function finish(session, texts) {
  showScreen(texts.title, paragraphs(texts.saving));
  await allStored();
  kept.remove("session");
  kept.remove("begun");
  const hasCurve = session.show_bias && session.blocks.some(({ task }) => task === "reconstruction");
  if (!hasCurve) return showScreen(texts.title, paragraphs(texts.thanks));

  const box = h("div", { class: "result" });
  showScreen(texts.title, paragraphs(texts.thanks), box, paragraphs(texts.bias));
  // Drawn at the width that it will have, so that its text is as large on a phone as anywhere.
  async function draw() {
    const width = Math.max(box.clientWidth, LEAST_FIGURE_WIDTH);
    // Scrolling a phone changes the window's height alone.
    if (width === box.firstChild?.naturalWidth) return;
    const curve = await call("GET", `/sessions/${session.key}/bias?format=svg&width=${width}`);
    box.replaceChildren(h("img", { src: URL.createObjectURL(curve), alt: texts.bias_axis }));
  }
  await draw();
  let resting = 0;
  addEventListener("resize", () => {
    clearTimeout(resting);
    resting = setTimeout(() => draw().catch(() => {}), 100);
  });
}

try {
  const { language, texts, open } = await call("GET", "");
  document.documentElement.lang = language;
  document.title = texts.title;
  offlineText = texts.offline;
  await sendLeftovers();

  const session = await enter(texts, open);
  if (session?.pixels_per_degree) {
    document.documentElement.style.setProperty("--degree", `${session.pixels_per_degree}px`);
  }
  if (session) {
    await runSession(session, texts);
    await finish(session, texts);
  } else showScreen(texts.closed);
} catch (error) {
  showScreen(error.message);
  if (!(error instanceof Refusal)) throw error;
}
