// How each kind of block looks on paper. report/layout.py makes the data.
#let document-data = json("data.json")
#let (soft, accent, rule) = (rgb("#5a6775"), rgb("#1f5f8b"), rgb("#e1e6ec"))
#let drawing(svg, ..size) = {
  image(bytes(svg.replace("<svg ", "<svg xmlns='http://www.w3.org/2000/svg' ", count: 1)), format: "svg", ..size)
}
#let eyebrow(body) = text(soft, 7.5pt, weight: "bold", tracking: .3pt, upper(body))
#let swatch(colour) = [#box(square(size: 6pt, radius: 1.5pt, fill: rgb(colour)))#h(3pt)]

#let run(one) = {
  let filled(body) = box(fill: rgb(one.colour), inset: (x: 3.5pt), outset: (y: 2pt), radius: 2.5pt, body)
  if one.style == "strong" {
    strong(one.text)
  } else if one.style == "soft" {
    text(soft, one.text)
  } else if one.style == "note" {
    [\ #text(soft, .92em, one.text)]
  } else if one.style == "chip" {
    filled(text(rgb(one.ink), strong(one.text)))
  } else if one.style == "tag" {
    filled(text(rgb(one.ink), .85em, one.text))
  } else if one.style == "dot" {
    swatch(one.colour)
  } else if one.style == "bar" {
    let parts = one.shares.map(((colour, share)) => rect(width: share * 1%, height: 8pt, fill: rgb(colour)))
    box(width: 100%, radius: 2.5pt, clip: true, stack(dir: ltr, ..parts))
  } else {
    one.text
  }
}
#let runs(all) = all.map(run).join()

#let verdict(it) = {
  let size = if it.value.clusters().len() > 3 { 17pt } else { 24pt }
  let tile = text(rgb(it.ink), 8pt, stack(spacing: 4pt, it.label, text(size, strong(it.value)), it.caption))
  grid(
    columns: (auto, 1fr),
    gutter: 10pt,
    align: horizon,
    block(fill: rgb(it.colour), width: 21mm, height: 21mm, radius: 6pt, align(center + horizon, tile)),
    stack(spacing: 7pt, text(13pt, strong(it.title)), ..it.lines.map(runs)),
  )
}

#let listing(it) = {
  let heading-ink = if it.kind == "worksheet" { accent } else { soft }
  let cells(row) = row.cells.map(cell => table.cell(
    colspan: cell.span,
    align: horizon + if cell.right { right } else { left },
    fill: if row.style == "total" { rgb("#f7f9fb") },
    breakable: false,
    if row.style == "heading" { text(heading-ink, .92em, strong(runs(cell.text))) } else if row.style == "total" {
      strong(runs(cell.text))
    } else { runs(cell.text) },
  ))
  let (header, body) = if it.header { ((table.header(..cells(it.rows.at(0))),), it.rows.slice(1)) } else {
    ((), it.rows)
  }
  table(
    columns: range(it.count).map(number => if number == it.wide { 1fr } else { auto }),
    inset: (x: 3pt, y: if it.kind == "worksheet" { 2.6pt } else { 3.6pt }),
    stroke: (x, y) => (bottom: .4pt + rule),
    ..header,
    ..body.map(cells).flatten(),
  )
}

#let chart(it) = {
  let legend(lane, gap) = text(soft, 7pt, lane.legend.map(((label, colour)) => box[#swatch(colour)#label]).join(gap))
  let plot(lane) = block(width: 100%, height: lane.height * .5pt, {
    drawing(lane.svg, width: 100%, height: 100%, fit: "stretch")
    for (down, label) in lane.guides {
      place(top + right, dx: -100% - 3pt, dy: down * 1% - 2pt, text(soft, 6pt, label))
    }
    for (number, along) in lane.pins.enumerate(start: 1) {
      let label = align(center + horizon, text(white, 6pt, strong(str(number))))
      place(top, dx: along * 1% - 4.5pt, dy: -4.5pt, circle(radius: 4.5pt, fill: black, inset: 0pt, label))
    }
  })
  let cells = it.lanes.map(lane => {
    let title = [#strong(lane.title) #if lane.kind == "lines" [\ #legend(lane, linebreak())]]
    (title, plot(lane)) + if lane.kind == "ribbon" { ([], legend(lane, [ #h(6pt) ])) }
  })
  let ticks = block(width: 100%, height: 6pt, for (along, label) in it.ticks {
    place(dx: along * 1%, text(soft, 6.5pt, label))
  })
  grid(columns: (24mm, 1fr), row-gutter: 6pt, ..cells.flatten(), [], ticks)
}

#let blocks(all) = for it in all {
  if it.kind == "notice" {
    block(fill: rgb("#fff7e0"), inset: 7pt, radius: 3pt, width: 100%)[#strong(it.title) #it.text]
  } else if it.kind == "paragraph" {
    block(width: 100%, runs(it.text))
  } else if it.kind == "verdict" {
    verdict(it)
  } else if it.kind == "figures" {
    let figures = it.figures.map(((label, value)) => stack(spacing: 6pt, eyebrow(label), strong(runs(value))))
    grid(columns: (1fr,) * calc.min(3, figures.len()), gutter: 9pt, ..figures)
  } else if it.kind in ("table", "worksheet") {
    listing(it)
  } else if it.kind == "chart" {
    chart(it)
  } else if it.kind == "drawing" {
    drawing(it.svg, width: 100%)
  } else if it.kind == "picture" {
    image(str(it.number) + ".jpg", width: 100%, alt: it.description)
  } else if it.kind == "signature" {
    let lines = it.labels.map(label => stack(spacing: 4pt, line(length: 100%, stroke: .5pt), text(soft, label)))
    block(above: 14mm, breakable: false, grid(columns: (1fr,) * lines.len(), gutter: 16pt, ..lines))
  } else if it.kind == "section" {
    heading(it.title)
    block(sticky: true, text(soft, runs(it.text)))
    blocks(it.blocks)
  } else if it.kind in ("card", "details") {
    let content = {
      if it.title != "" { block(sticky: true, eyebrow(it.title)) }
      blocks(it.blocks)
    }
    // A card stays on one page, unless it is too long for that to look well.
    if it.kind == "details" { content } else {
      layout(space => {
        let card = block.with(width: 100%, inset: 7pt, radius: 4pt, stroke: .5pt + rule)
        card(breakable: measure(card(content), width: space.width).height > 110mm, content)
      })
    }
  } else {
    block(breakable: false, grid(columns: it.widths.map(width => width * 1fr), gutter: 8pt, ..it.columns.map(blocks)))
  }
}

#set document(title: document-data.title)
#set page(paper: "a4", margin: (x: 14mm, top: 14mm, bottom: 17mm), footer: context text(soft, 7pt, grid(
  columns: (1fr, auto),
  gutter: 8pt,
  [#document-data.title.clusters().slice(0, calc.min(60, document-data.title.clusters().len())).join() ·
    Ergoscope #document-data.version · #document-data.footer],
  counter(page).display(),
)))
#set text(font: ("Inter", "Segoe UI", "Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"), size: 9pt)
#set text(fill: rgb("#16212e"))
// A very long word may break anywhere.
#show regex("\\S{32,}"): word => word.text.clusters().join(sym.zws)
#set block(spacing: 8pt)
#show heading: set text(11.5pt)
#show heading: set block(above: 14pt)

#grid(
  columns: (3fr, 2fr),
  gutter: 12pt,
  align: bottom,
  stack(spacing: 7pt, text(accent, strong(upper(document-data.kind))), text(17pt, strong(document-data.title))),
  align(right, text(soft, document-data.about.join(linebreak()))),
)
#blocks(document-data.blocks)
