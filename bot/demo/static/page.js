// Keeps the page in step with the stand-in, and sends it what the visitor does.

import { image, renderBlocks } from "./blocks.js";
import { directory, el, mrkdwn, textObject } from "./text.js";

const POLL_MS = 200;
const STOPPED = "The demo has stopped. Run adscope demo to start it again.";
const $ = (id) => document.getElementById(id);
const tabButton = (name) => document.querySelector(`[data-tab=${name}]`);
const drawn = new Map(); // each message's node, by id
let version = "";
let tab = "channel";
let jumpToNext = false; // scroll to the next change, which the visitor asked for
let unseen = null; // the first new message below the fold

async function act(action) {
  const body = JSON.stringify(action);
  const headers = { "Content-Type": "application/json" };
  const sent = fetch("/act", { method: "POST", headers, body });
  const problem = await sent.then((response) => response.text(), () => STOPPED);
  ($("modal").open ? $("modal").querySelector(".notice") : $("notice")).textContent = problem;
  return !problem;
}

async function entered(container) {
  const fields = [...container.querySelectorAll("[data-block]")];
  return Object.fromEntries(await Promise.all(fields.map(async (f) => [f.dataset.block, await f.read()])));
}

function dialogForm(title, body, close, submit, style = "primary") {
  const onclick = (event) => event.target.closest("dialog").dispatchEvent(new Event("cancel"));
  return el("form", { method: "dialog", noValidate: true },
    el("h2", {}, title),
    el("div", { className: "body" }, body),
    el("div", { className: "buttons" },
      el("span", { className: "error notice", role: "alert" }),
      el("button", { type: "button", onclick }, close ?? "Cancel"),
      submit && el("button", { className: style }, submit)));
}

function confirmed({ title, text, deny, confirm, style }) {
  const box = $("confirm");
  box.replaceChildren(dialogForm(title?.text, textObject(text), deny?.text, confirm?.text ?? "OK", style));
  box.showModal();
  return new Promise((resolve) => {
    box.onsubmit = () => resolve(true);
    box.oncancel = () => { box.close(); resolve(false); };
  });
}

function blocksOf(surface, container) {
  return renderBlocks(surface.blocks, async (control, row, choice) => {
    if (control.confirm && !(await confirmed(control.confirm))) return;
    jumpToNext = false;
    const { id, revision } = surface;
    const values = await entered(container);
    act({ do: "click", surface: id, revision, action: control.action_id, row, choice, values });
  });
}

function attachment({ id, name }) {
  const href = "/files/" + encodeURIComponent(id);
  return el("div", { className: "block" },
    name.endsWith(".png") ? image(id, name) : el("a", { className: "file", href }, "⤓ ", name));
}

function drawMessage(message) {
  const node = el("article", { className: message.private ? "private" : "" });
  const note = message.private ? " app · only visible to you" : " app";
  const text = el("div", { className: "block" }, mrkdwn(message.text));
  node.revision = message.revision;
  node.append(
    el("div", {}, el("b", {}, "AdScope"), el("small", {}, note)),
    ...(message.blocks.length ? blocksOf(message, node) : [text]),
    ...message.files.map(attachment),
  );
  return node;
}

function offerUnseen() {
  const fold = $("feed").getBoundingClientRect().bottom - 40;
  if (unseen && unseen.getBoundingClientRect().top < fold) unseen = null;
  $("newer").hidden = !unseen;
}

function announce(node, where, isNew) {
  if (where !== tab) return isNew && tabButton(where).classList.add("unread");
  if (jumpToNext) node.scrollIntoView();
  else if (isNew) unseen ??= node;
  jumpToNext = false;
  offerUnseen();
}

function drawMessages(messages) {
  const gone = new Set(drawn.keys());
  const changes = [];
  for (const message of messages) {
    gone.delete(message.id);
    const old = drawn.get(message.id);
    if (old?.revision === message.revision) continue;
    const node = drawMessage(message);
    drawn.set(message.id, node);
    if (old) old.replaceWith(node);
    else $(message.tab).append(node);
    changes.push([node, message.tab, !old]);
  }
  for (const id of gone) drawn.get(id).remove();
  if (version) changes.forEach((change) => announce(...change));
}

function drawDialog(view) {
  const modal = $("modal");
  if (!view) return modal.close();
  // Redrawn only when the bot changes it, so that what the visitor has typed stays.
  const content = JSON.stringify({ ...view, errors: null });
  if (modal.content !== content) {
    modal.content = content;
    const body = blocksOf(view, modal);
    modal.replaceChildren(dialogForm(view.title.text, body, view.close?.text, view.submit?.text));
  }
  for (const field of modal.querySelectorAll("[data-block]")) {
    field.parentNode.querySelector(".error").textContent = view.errors[field.dataset.block] ?? "";
  }
  if (!modal.open) modal.showModal();
  modal.querySelector(".block .error:not(:empty)")?.scrollIntoView({ block: "center" });
}

function draw({ people, members, channels, messages, home, dialog }) {
  Object.assign(directory, { people, members, channels });
  tabButton("channel").textContent = "# " + Object.values(channels)[0];
  $("members").replaceChildren(...members.map((id) => el("li", {}, people[id])));
  drawMessages(messages);
  if (home) $("home").replaceChildren(...blocksOf(home, $("home")));
  drawDialog(dialog);
}

function openTab(name) {
  tab = name;
  for (const button of document.querySelectorAll("[data-tab]")) {
    button.ariaCurrent = button.dataset.tab === name;
    $(button.dataset.tab).hidden = button.dataset.tab !== name;
  }
  tabButton(name).classList.remove("unread");
  $("composer").hidden = name !== "channel";
  offerUnseen();
  $("feed").scrollTop = 0;
  if (name === "home") act({ do: "home" });
  else $(name).lastElementChild?.scrollIntoView();
}

async function poll() {
  const response = await fetch("/state?version=" + version).catch(() => null);
  if (!response) return ($("notice").textContent = STOPPED);
  if (response.status === 200) {
    const state = await response.json();
    draw(state);
    version = state.version;
  }
  setTimeout(poll, POLL_MS);
}

document.querySelector("nav").onclick = ({ target }) => target.dataset.tab && openTab(target.dataset.tab);
$("feed").onscroll = offerUnseen;
$("newer").onclick = () => unseen.scrollIntoView();
$("composer").onsubmit = async (event) => {
  event.preventDefault();
  const box = event.target.elements.text;
  const text = box.value;
  box.value = "";
  jumpToNext = true;
  if (!(await act({ do: "command", text }))) box.value = text;
};
$("next-day").onclick = async ({ target }) => {
  openTab("channel");
  target.disabled = jumpToNext = true;
  await act({ do: "next_day" });
  target.disabled = false;
};
$("modal").onsubmit = async (event) => {
  event.preventDefault();
  act({ do: "submit", values: await entered($("modal")) });
};
$("modal").oncancel = (event) => {
  event.preventDefault();
  act({ do: "cancel" });
};
openTab(tab);
poll();
