@param String title
@param String message
<!doctype html>
<html lang="en">
@template.head(assets = Assets.NOTICE, title = title)
<body>
<main class="notice">
  <div class="card empty">
    <h1>${title}</h1>
    <p class="message">${message}</p>
    <a class="button primary" href="/">Try again</a>
  </div>
</main>
</body>
</html>
