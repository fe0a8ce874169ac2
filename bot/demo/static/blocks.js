// Block Kit as DOM nodes. A field's node has read(), which gives what was entered.

import { directory, el, richText, textObject } from "./text.js";

const INPUT_TYPES = { timepicker: "time", datepicker: "date", number_input: "number" };

const named = (ids, names) => ids.map((id) => ({ value: id, text: { text: names[id] } }));

function choices(control) {
  if (control.type.includes("users")) return named(directory.members, directory.people);
  if (/conversations|channels/.test(control.type)) {
    return named(Object.keys(directory.channels), directory.channels);
  }
  return control.options ?? control.option_groups?.flatMap((group) => group.options);
}

function initialValues(control) {
  const key = Object.keys(control).find((key) => key.startsWith("initial_"));
  return [control[key] ?? []].flat().map((initial) => initial.value ?? initial);
}

function tickList(control, type) {
  const name = crypto.randomUUID();
  const node = el("fieldset", {}, choices(control).map(({ value, text, description }) =>
    el("label", {},
      el("input", { type, name, value, checked: initialValues(control).includes(value) }),
      " ", textObject(text),
      description && el("div", { className: "hint" }, textObject(description)))));
  node.read = () => [...node.querySelectorAll(":checked")].map((box) => box.value);
  return node;
}

function menu(control) {
  const prompt = control.placeholder?.text ?? (control.type === "overflow" ? "⋯" : "Select");
  const node = el("select", {}, el("option", { value: "" }, prompt),
    choices(control).map(({ value, text }) => el("option", { value }, text.text)));
  node.value = initialValues(control)[0] ?? "";
  node.read = () => node.value;
  return node;
}

function fileField(control) {
  const accept = (control.filetypes ?? []).map((type) => "." + type).join();
  const node = el("input", { type: "file", accept, multiple: control.max_files !== 1 });
  const encode = (file) => new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve([file.name, reader.result.split(",")[1] ?? ""]);
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
  node.read = async () => ({ files: await Promise.all([...node.files].map(encode)) });
  return node;
}

function field(control) {
  if (control.type === "file_input") return fileField(control);
  if (control.type === "radio_buttons") return tickList(control, "radio");
  if (/^(checkboxes|multi_)/.test(control.type)) return tickList(control, "checkbox");
  if (choices(control)) return menu(control);
  const type = INPUT_TYPES[control.type] ?? "text";
  const node = control.multiline ? el("textarea", { rows: 3 }) : el("input", { type });
  node.value = initialValues(control)[0] ?? "";
  node.placeholder = control.placeholder?.text ?? "";
  if (control.max_length) node.maxLength = control.max_length;
  node.read = () => node.value;
  return node;
}

export function image(id, alt) {
  return el("img", { src: "/files/" + encodeURIComponent(id), alt });
}

// onAction(control, row, choice): `row` counts the earlier controls with the same action id.
export function renderBlocks(blocks, onAction) {
  const seen = new Map();

  function element(control, inForm) {
    if (control.type === "image") {
      const file = control.slack_file;
      return file ? image(file.id ?? file.url.split("/").pop(), control.alt_text) : control.alt_text;
    }
    if (!control.action_id) return el("span", {}, textObject(control));
    const row = seen.get(control.action_id) ?? 0;
    seen.set(control.action_id, row + 1);
    if (control.type === "button") {
      const onclick = () => onAction(control, row);
      return el("button", { type: "button", className: control.style ?? "", onclick }, control.text.text);
    }
    const node = field(control);
    if (!inForm) node.onchange = async () => onAction(control, row, await node.read());
    return node;
  }

  function input(block) {
    const node = element(block.element, !block.dispatch_action);
    node.dataset.block = block.block_id;
    node.ariaLabel = block.label.text;
    return [
      el("b", {}, block.label.text),
      block.optional && el("span", { className: "hint" }, " (optional)"),
      node,
      block.hint && el("div", { className: "hint" }, block.hint.text),
      el("div", { className: "error" }),
    ];
  }

  function content(block) {
    switch (block.type) {
      case "header": return el("h2", {}, block.text.text);
      case "divider": return el("hr");
      case "rich_text": return richText(block);
      case "input": return input(block);
      case "image": return [el("div", { className: "hint" }, block.title?.text), element(block)];
      case "section": {
        const fields = block.fields?.map((text) => el("div", {}, textObject(text)));
        return [
          el("div", {}, textObject(block.text), fields && el("div", { className: "fields" }, fields)),
          block.accessory && element(block.accessory),
        ];
      }
      default: return block.elements.map((each) => element(each));
    }
  }

  return blocks.map((block) => el("div", { className: "block " + block.type }, content(block)));
}
