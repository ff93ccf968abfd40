// A tab for each document. The address names the open one, so links and the back button work.
import { banner, h, views } from "./dom.js";

/** @param {{format: string}} data @param {number} index */
function createTab(data, index) {
  const view = /** @type {View<unknown>} */ (views.get(data.format));
  const link = h("a", { href: `#${index + 1}` }, view.title(data));
  /** @type {Element | undefined} */
  let content;
  const draw = () => {
    try {
      return content || (content = view.draw(data));
    } catch (error) {
      console.error(error);
      return banner("bad", "Damaged", `This document lacks something that it needs: ${error}`);
    }
  };
  return { link, draw };
}

function start() {
  const block = /** @type {HTMLElement} */ (document.getElementById("documents"));
  /** @type {{format: string}[]} */
  const documents = JSON.parse(block.textContent || "[]");
  const tabs = documents.map(createTab);
  const main = h("main", "");
  const show = () => {
    const chosen = tabs.find(({ link }) => link.hash === location.hash) || tabs[0];
    for (const { link } of tabs) link.setAttribute("aria-current", `${link === chosen.link}`);
    main.replaceChildren(chosen.draw());
    document.title = `${chosen.link.textContent} · Sinter report`;
  };
  const links = tabs.map(({ link }) => link);
  document.body.replaceChildren(h("nav", "", h("strong", "", "Sinter"), ...links), main);
  window.addEventListener("hashchange", show);
  if (tabs.length) show();
}

start();
