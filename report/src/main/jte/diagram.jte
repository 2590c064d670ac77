@param Diagram diagram
@param String kind
<div class="scroll">
  <div class="diagram ${kind}">
    <svg aria-hidden="true"></svg>
    @for(Diagram.Lane lane : diagram.lanes())
    <div class="lane">
      @if(!lane.title().isEmpty())
      <h2>${lane.title()}</h2>
      @endif
      <div class="boxes">
        @for(Diagram.Box box : lane.boxes())
        <a class="box ${box.kind()}" href="${box.address()}" data-box="${box.id()}" data-from="${String.join(" ", box.from())}">
          <strong>${box.name()}</strong>
          @for(String note : box.notes())
          <small>${note}</small>
          @endfor
        </a>
        @endfor
      </div>
    </div>
    @endfor
  </div>
</div>
