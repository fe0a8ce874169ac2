// Slack's text formats as DOM nodes. Data only ever becomes text nodes, never markup.

export const directory = { people: {}, members: [], channels: {} };

export function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
const STYLES = { bold: "b", italic: "i", strike: "s", code: "code" };
const MARKS = { "*": "b", _: "i", "~": "s" };
const TOKEN = new RegExp(
  [
    "```(?<pre>[^]+?)```",
    "`(?<code>[^`\\n]+)`",
    "<(?<target>[^<>|]+)(?:\\|(?<label>[^<>]*))?>",
    "^(?:>|&gt;) ?(?<quote>.*)\\n?",
    "(?<![\\p{L}\\p{N}])(?<mark>[*_~])(?<styled>\\S(?:.*?\\S)??)\\k<mark>(?![\\p{L}\\p{N}])",
  ].join("|"),
  "gmu",
);

const unescape = (text) => text.replace(/&(amp|lt|gt);/g, (entity) => ENTITIES[entity]);
const mention = (text) => el("span", { className: "mention" }, text);
const person = (id) => mention("@" + (directory.people[id] ?? id));
const channel = (id) => mention("#" + (directory.channels[id] ?? id));

function link(href, label) {
  if (!/^https?:/.test(href)) return label ?? href;
  return el("a", { href, target: "_blank", rel: "noreferrer" }, label ?? href);
}

function token({ pre, code, target, label, quote, mark, styled }) {
  if (pre) return el("pre", {}, unescape(pre.replace(/^\n/, "")));
  if (code) return el("code", {}, unescape(code));
  if (mark) return el(MARKS[mark], {}, mrkdwn(styled));
  if (!target) return el("blockquote", {}, mrkdwn(quote));
  if (target[0] === "@") return person(target.slice(1));
  if (target[0] === "#") return channel(target.slice(1));
  return link(unescape(target), label && unescape(label));
}

export function mrkdwn(text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    parts.push(unescape(text.slice(end, match.index)), token(match.groups));
    end = match.index + match[0].length;
  }
  return [...parts, unescape(text.slice(end))];
}

export const textObject = (text) => (text?.type === "mrkdwn" ? mrkdwn(text.text) : text?.text);

export function richText(node) {
  const children = node.elements?.map(richText);
  switch (node.type) {
    case "rich_text": return children;
    case "rich_text_section": return el("div", {}, children);
    case "rich_text_quote": return el("blockquote", {}, children);
    case "rich_text_preformatted": return el("pre", {}, children);
    case "rich_text_list":
      return el(node.style === "ordered" ? "ol" : "ul", {}, children.map((c) => el("li", {}, c)));
    case "user": return person(node.user_id);
    case "channel": return channel(node.channel_id);
    case "link": return link(node.url, node.text);
  }
  const styles = Object.keys(STYLES).filter((style) => node.style?.[style]);
  return styles.reduce((inner, style) => el(STYLES[style], {}, inner), node.text ?? node.fallback);
}
