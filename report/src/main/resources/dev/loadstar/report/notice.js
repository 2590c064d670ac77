// Reloading, unlike a link or a refresh, keeps the part of the address that holds the explorer's question.
'use strict';
(() => {
  const again = document.getElementById('again');
  const reload = () => location.reload();
  again.addEventListener('click', reload);
  if (again.dataset.passing === 'true') setTimeout(reload, 3000);
})();
