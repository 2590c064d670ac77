@param String title
@param String message
@param boolean passing
<!doctype html>
<html lang="en">
@template.head(assets = Assets.NOTICE, title = title)
<body>
<main class="notice">
  <div class="card empty">
    <h1>${title}</h1>
    @if(message.contains("\n"))
    <pre class="message">${message}</pre>
    @else
    <p class="message">${message}</p>
    @endif
    <button class="button primary" id="again" type="button" data-passing="${String.valueOf(passing)}">Try again</button>
  </div>
</main>
<script>$unsafe{Assets.NOTICE.scripts().get(1)}</script>
</body>
</html>
