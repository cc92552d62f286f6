// Adds controls to a page that is complete without them. It looks weights up and computes none,
// and it writes only text, never markup.
"use strict";

const MATCHES_SHOWN = 12;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function button(text, onClick) {
  const made = Object.assign(document.createElement("button"), { type: "button", textContent: text });
  made.addEventListener("click", onClick);
  return made;
}

// Half of the last digit of a printed number.
function slack(text) {
  const [digits, exponent = 0] = text.toLowerCase().split("e");
  return 0.5 * 10 ** (Number(exponent) - (digits.split(".")[1] ?? "").length);
}

function addControls(figure) {
  const weights = figure.dataset.weights.split(" ");
  const lists = all("select", figure);
  const [weight, formula] = figure.querySelector(".answer").children;
  const placeOf = (index) => lists.reduceRight((place, list) => {
    place.unshift(index % list.length);
    index = Math.floor(index / list.length);
    return place;
  }, []);
  const next = figure.nextElementSibling;
  const mark = next?.matches(".heat-map") ? linkMap(next, lists, choose) : () => {};

  function show() {
    weight.textContent = weights[lists.reduce((n, list) => n * list.length + list.selectedIndex, 0)];
    const changes = lists.map((list) => list.value).join("");
    formula.textContent = changes ? `custom(${figure.dataset.base}${changes})` : figure.dataset.base;
    mark(weight.textContent);
  }

  function choose(place) {
    lists.forEach((list, axis) => (list.selectedIndex = place[axis]));
    show();
  }

  function search(typed) {
    const text = typed.trim().replace(",", ".").replace("−", "-");
    if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) {
      return [text && "Type a number, such as 0.772.", []];
    }
    // A whole number is exact. Any other may have been rounded, here or by whoever typed it.
    const allowed = (each) => (/[.e]/i.test(each) ? slack(each) * (1 + 1e-9) : 0);
    const gaps = weights.map((each) => Math.abs(each - text));
    const finite = [...weights.keys()].filter((n) => Number.isFinite(gaps[n]));
    const fitting = finite.filter((n) => gaps[n] <= Math.max(allowed(text), allowed(weights[n])));
    if (!fitting.length) {
      finite.sort((a, b) => gaps[a] - gaps[b]);
      return [`No combination gives ${text}. The nearest:`, finite.slice(0, 3)];
    }
    const changes = (n) => placeOf(n).filter((at, axis) => lists[axis].options[at].value).length;
    fitting.sort((a, b) => changes(a) - changes(b));
    const some = fitting.length > MATCHES_SHOWN ? `. The ${MATCHES_SHOWN} with fewest changes:` : ":";
    const verb = fitting.length === 1 ? "gives" : "give";
    return [`${counted(fitting.length, "combination")} ${verb} ${text}${some}`, fitting.slice(0, MATCHES_SHOWN)];
  }

  figure.querySelector("input").addEventListener("input", ({ target }) => {
    const [status, found] = search(target.value);
    figure.querySelector(".status").textContent = status;
    figure.querySelector(".found").replaceChildren(...found.map((n) => {
      const choices = placeOf(n).map((at, axis) => `${lists[axis].name} ${lists[axis].options[at].text}`);
      return button(`${weights[n]}: ${choices.join(", ")}`, () => choose(placeOf(n)));
    }));
  });
  lists.forEach((list) => list.addEventListener("input", show));
  figure.hidden = false;
  show();
}

// A tile sets the controls. Returns the function that frames the tile which they are set to.
function linkMap(map, lists, choose) {
  const [, bases, , offsets] = lists.map((list) => list.length);
  const panels = all(".tiles", map);
  const frame = document.createElementNS(panels[0].namespaceURI, "path");
  const status = Object.assign(document.createElement("p"), { className: "status" });
  frame.classList.add("chosen");
  map.classList.add("is-live");
  map.querySelector("figcaption").append(status);
  panels.forEach((panel, norm) => panel.addEventListener("click", (event) => {
    const point = new DOMPoint(event.clientX, event.clientY);
    const at = point.matrixTransform(panel.firstElementChild.getScreenCTM().inverse());
    const { width, height } = panel.viewBox.baseVal;
    const [x, y] = [[at.x, width], [at.y, height]].map(([v, n]) => Math.min(Math.max(Math.floor(v), 0), n - 1));
    choose([Math.floor(y / bases), y % bases, Math.floor(x / offsets), x % offsets, norm]);
  }));
  return (weight) => {
    const [tf, base, idf, offset, norm] = lists.map((list) => list.selectedIndex);
    frame.setAttribute("d", `M${idf * offsets + offset} ${tf * bases + base}h1v1h-1z`);
    panels[norm].append(frame);
    const choices = lists.map((list) => `${list.name} ${list.selectedOptions[0].text}`);
    status.textContent = `Choose a tile to see its weight. The framed one is ${weight}, with ${choices.join(", ")}.`;
  };
}

function addSearchAndSort(fold) {
  const body = fold.querySelector("tbody");
  const rows = [...body.rows];
  const folded = (text) => text.normalize("NFC").toLowerCase();
  fold.querySelector(".search").hidden = false;
  fold.querySelector("input").addEventListener("input", ({ target }) => {
    const wanted = folded(target.value.trim());
    rows.forEach((row) => (row.hidden = !folded(row.cells[0].textContent).includes(wanted)));
    const shown = rows.filter((row) => !row.hidden).length;
    fold.querySelector(".status").textContent = wanted && `${shown} of ${counted(rows.length, "row")}`;
  });
  const asNumber = (text) => Number(text.replace("inf", "Infinity").replace("nan", "Infinity"));
  all("th", fold).forEach((title, column, titles) => title.replaceChildren(button(title.textContent, () => {
    const was = title.getAttribute("aria-sort");
    const rises = was ? was === "descending" : column === 0;
    titles.forEach((each) => each.removeAttribute("aria-sort"));
    title.setAttribute("aria-sort", rises ? "ascending" : "descending");
    const order = column ? (a, b) => asNumber(a) - asNumber(b) || 0 : new Intl.Collator().compare;
    const keyed = rows.map((row) => [row.cells[column].textContent.trim(), row]);
    keyed.sort(([a], [b]) => (rises ? order(a, b) : order(b, a)));
    body.replaceChildren(...keyed.map(([, row]) => row));
  })));
}

function addCopyButton(block) {
  const code = block.querySelector("code");
  const copy = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      copy.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code); // the browser keeps its clipboard from this page
      copy.textContent = "Selected";
    }
  });
  copy.addEventListener("blur", () => (copy.textContent = "Copy"));
  block.prepend(copy);
}

all(".controls").forEach(addControls);
all(".term-table").forEach(addSearchAndSort);
all("pre").forEach(addCopyButton);

// For browsers whose style sheets cannot open a fold.
addEventListener("beforeprint", () => {
  const closed = all("details:not([open])");
  closed.forEach((fold) => (fold.open = true));
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});
