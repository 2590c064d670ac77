@param String page
@param String label
@param String icon
<a href="#${page}"><svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${icon}"></path></svg>${label}</a>
