// A tab for each document. The address names the open one, so links and the back button work.
import { banner, DATA, h, views } from "./dom.js";

/**
 * Tabs of one kind are told apart by the names of their files.
 * @param {Source} data @param {number} index @param {Source[]} all
 */
function createTab(data, index, all) {
  const view = /** @type {View<unknown>} */ (views.get(data.format));
  const isAlone = all.every((other) => other === data || other.format !== data.format);
  const title = [view.title(data), !isAlone && data.label].filter(Boolean).join(" · ");
  const link = h("a", { href: `#${index + 1}` }, title);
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
  /** @type {Source[]} */
  const documents = JSON.parse(DATA.textContent || "[]");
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
