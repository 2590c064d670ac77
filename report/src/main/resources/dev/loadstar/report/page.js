// Navigation. An address is #PAGE, #PAGE/PLACE or #PAGE?PARAMETERS.
'use strict';
(() => {
  const pages = [...document.querySelectorAll('[data-page]')];
  const route = () => {
    const name = location.hash.slice(1).split(/[/?]/)[0];
    const page = pages.find((candidate) => candidate.dataset.page === name) ?? pages[0];
    pages.forEach((other) => (other.hidden = other !== page));
  };
  addEventListener('hashchange', route);
  route();
})();
