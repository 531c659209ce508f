#let s = json("data.json")
#let name = if s.job.name != "" { s.job.name } else { s.source.name }
#let (soft, accent) = (rgb("#5a6775"), rgb("#1f5f8b"))
#let risk(severity) = rgb(s.colours.at(severity))
#let ink(severity) = if severity in (0, 3, 4) { white } else { black }
#let num(value, digits: 1) = if value == none { "–" } else { str(calc.round(value, digits: digits)) }
#let clock(at) = str(calc.floor(at / 60)) + ":" + (if calc.rem(at, 60) < 10 { "0" } else { "" }) + num(calc.rem(at, 60))
#let percent(share) = num(100 * share, digits: 0) + "%"
#let range(item) = if item.min == item.max { "" } else { str(item.min) + "–" + str(item.max) }
#let chip(value, severity) = box(fill: risk(severity), inset: (x: 4pt), outset: (y: 2pt), radius: 2pt, text(ink(severity), strong(value)))
#let listing(columns, head, rows) = table(columns: columns, ..head.map(cell => text(soft, 7.5pt, cell)), ..rows.flatten())
#let notice(body) = block(fill: rgb("#fff7e0"), inset: 7pt, radius: 3pt, width: 100%, body)
#let exposure(levels) = listing((1fr, auto, auto), ("Level", "min/hour", "min/day"), levels.map(l => ([#box(square(size: 6pt, fill: risk(l.severity))) #l.name], num(l.minutes_per_hour), num(l.minutes_per_day))))
#let sheet(groups) = table(columns: (auto, 1fr, auto, auto, auto), inset: (x: 3pt, y: 2.4pt), ..groups.pairs().map(((title, lines)) => (
  table.cell(colspan: 5, text(accent, strong(title))),
  lines.map(l => (l.name, [#l.finding #text(soft, l.working) #if "machine" in l [(machine: #l.machine)]], text(soft, l.status), strong(str(l.score)), text(soft, range(l)))),
)).flatten())

#set document(title: name)
#set page(paper: "a4", margin: 15mm, footer: context text(soft, 7pt)[#name · Ergoscope #s.version · These methods screen for risk; they do not replace an assessor's judgement. #h(1fr) #counter(page).display()])
#set text(font: ("Inter", "Segoe UI", "Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"), size: 8.5pt, fill: rgb("#16212e"))
#set table(stroke: (x, y) => (bottom: .4pt + rgb("#e1e6ec")), inset: (x: 3pt, y: 3.5pt))
#show heading: set text(11pt)

#text(accent, strong[ERGONOMIC ASSESSMENT]) #h(1fr) #text(soft, (s.job.site, s.job.assessor, s.today).filter(part => part != "").join(" · ")) \
#text(18pt, strong(name)) \
#text(soft)[#s.source.name · #num(s.source.duration_s) s · #percent(s.scored_share) of the time is scored]

#if s.source.kind == "simulated" { notice[*Simulated.* A program generated this job. No one was recorded.] }
#if s.revisions.len() > 0 {
  let last = s.revisions.last()
  notice[*Revision #last.number was signed by #last.assessor on #last.date.* #if last.superseded [Later edits supersede it: this report is not signed.]]
}
#let headline(item, note) = grid(columns: (auto, 1fr, 58mm), gutter: 12pt,
  block(fill: risk(item.level.severity), width: 22mm, height: 22mm, radius: 6pt, align(center + horizon, text(ink(item.level.severity))[REBA \ #text(26pt, strong(str(item.score)))])),
  [#text(14pt, strong[#item.level.name. #item.level.action.]) #parbreak() #note], exposure(item.exposure))
#if "reba" in s {
  headline(s.reba)[The worst posture held for a second or recurring each cycle. #s.load_statement
    #if range(s.reba) != "" [What is unknown could put it anywhere in #range(s.reba).]
    #if s.overrides.len() > 0 [Without the assessor's overrides it is #s.machine_reba.] #parbreak()
    #for method in ("rula", "owas") [#upper(method) #chip(str(s.at(method).score), s.at(method).level.severity) #s.at(method).level.name #h(8pt)]
    #if s.driving_part != none [Driven by the #s.driving_part.replace("_", " ").]]
  if s.corrections.len() > 0 [= What to change
    #listing((1fr, auto), ("One correction at a time", "REBA after"), s.corrections.slice(0, calc.min(5, s.corrections.len())).map(c => (c.advice, str(c.job_score))))]
} else if s.inferred == none { notice[*No score.* Posture was not measured. That does not mean that the risk is low.] }
#if s.inferred != none { headline(s.inferred)[*Inferred* from the actions, for the #percent(s.inferred.share) of the time in which posture is not measured.] }
#if s.inclination.len() > 0 [= Inclination from the reference pose
  #listing((1fr,) + (auto,) * 5, ("Sensor", "10th", "Median", "90th", "Over 20°", "Over 60°"), s.inclination.map(r => (r.part, num(r.p10_deg), num(r.p50_deg), num(r.p90_deg), percent(r.share_over_20_deg), percent(r.share_over_60_deg))))]

#if s.source.kind != "photo" [= Steps and REBA over time
  #block(width: 100%, height: 30mm, {
    for (x, width, label) in s.ribbon { place(dx: x * 0.1%, rect(width: width * 0.1%, height: 4mm, fill: rgb(s.label_colours.at(label)))) }
    for (x, width, score, severity) in s.bars { place(bottom, dx: x * 0.1%, dy: -4mm, rect(width: width * 0.1% + .2pt, height: score * 1.4mm, fill: risk(severity))) }
    for (x, label) in s.ticks { place(bottom, dx: x * 0.1%, text(soft, 6.5pt, label)) }
  })
  #listing((1fr,) + (auto,) * 6, ("Step", "Count", "Median, s", "Middle half", "min/hour", "at medium+", "Worst REBA"), s.actions.map(a => (
    [#box(square(size: 6pt, fill: rgb(s.label_colours.at(a.label)))) #a.label], str(a.count), num(a.median_s), num(a.q1_s) + "–" + num(a.q3_s), num(a.minutes_per_hour), num(a.at("medium_or_worse", default: none)),
    if a.reba == none [–] else [#chip(num(a.reba), a.level.severity) #if a.risk_source == "inferred" [inferred]])))
  #if s.cycles.count > 0 [The cycle takes *#num(s.cycles.median_s) s* at the median; the middle half of #s.cycles.count complete cycles lies between #num(s.cycles.q1_s) and #num(s.cycles.q3_s) s.]]

#if "reba" in s {
  if s.lifting.lifts.len() > 0 [= Lifts: Revised NIOSH Lifting Equation
    #if s.lifting.to_enter.len() > 0 [Not yet entered: #s.lifting.to_enter.join("; "). The limits are the best case.]
    #if s.lifting.composite_index != none [Each row is scored as if every lift were like it; the composite index of the mix is *#s.lifting.composite_index*.]
    #listing((auto,) * 7 + (1fr,), ("At", "H, " + s.lifting.worst.length_unit, "V", "Load, " + s.lifting.worst.mass_unit, "Limit", "Index", "Limited by", "Outside the scope"), s.lifting.lifts.slice(0, calc.min(30, s.lifting.lifts.len())).map(l => (
      clock(l.start_s), num(l.origin_h) + " → " + num(l.destination_h), num(l.origin_v) + " → " + num(l.destination_v), num(l.load), num(l.weight_limit), chip(num(l.lifting_index), l.severity), l.limiting_words, l.outside_scope)))]
  for (index, posture) in s.postures.enumerate() { block(breakable: false)[
    = Posture #(index + 1), at #clock(posture.time_s) #text(soft, weight: "regular")[#posture.activity #if posture.pinned [· chosen by the assessor]]
    #set text(7.2pt)
    #grid(columns: (1fr, 1fr), gutter: 10pt, [#image(str(index) + ".jpg", height: 42mm) #sheet(posture.reba.groups)], [#sheet(posture.rula.groups) #sheet(posture.owas.groups)])] }
  [= What the results rest on]
  grid(columns: (1.2fr, 1fr), gutter: 12pt,
    listing((auto, auto, 1fr, auto), ("Input", "", "Known", "Else assumed"), s.inputs.map(i => (i.name, i.status + " " + i.value, percent(i.known_share), if i.known_share < 1 { i.assumption } else { "" }))),
    listing((1fr, auto), ("Threshold", ""), s.settings.thresholds.pairs().map(((key, value)) => (s.meanings.at(key), if type(value) == bool { if value { "yes" } else { "no" } } else { num(value) + "°" }))))
  if s.overrides.len() + s.excluded.len() > 0 [= The assessor's corrections
    #listing((auto,) * 4 + (1fr,), ("Span", "Part", "Machine", "Assessor", "Reason"), s.overrides.map(o => (clock(o.start_s) + "–" + clock(o.end_s), o.part.replace("_", " "), o.machine.map(str).join(", "), str(o.score), o.reason)) + s.excluded.map(e => (clock(e.start_s) + "–" + clock(e.end_s), "", "", "", "Left out of every score")))]
}
#text(soft, s.source.notes.join(" "))
#if s.job.notes != "" [= Assessor's notes
  #s.job.notes]
#v(12mm)
#grid(columns: (2fr, 2fr, 1fr), gutter: 16pt, ..([Assessor #s.job.assessor], [Signature], [Date]).map(label => [#line(length: 100%, stroke: .5pt) #text(soft, label)]))
