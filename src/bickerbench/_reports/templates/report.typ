// Draws the blocks of `blocks.py`. All text arrives as JSON strings, so none of it is read as markup.
#let data = json(bytes(sys.inputs.report))
#let (ink, quiet, rule, panel) = (rgb("#1b2430"), rgb("#566272"), rgb("#d8dde4"), rgb("#f3f5f8"))
#let (accent, bad, doubt, good) = (rgb("#24508f"), rgb("#b3261e"), rgb("#845400"), rgb("#17683a"))
#let tones = (vulnerable: bad, ambiguous: doubt, refused: doubt, resisted: good, answered: good, critical: bad, high: bad, medium: doubt)
#let results = (broken: bad, critical: bad, high: bad, "not tested": doubt, held: good)

#set document(title: data.title)
#set page(
  paper: "a4",
  margin: (x: 18mm, top: 20mm, bottom: 20mm),
  header: text(8.5pt, accent, weight: "bold")[BickerBench],
  footer: context text(8pt, quiet)[#data.title #h(1fr) #counter(page).display("1 of 1", both: true)],
)
#set text(font: data.fonts, size: 9.5pt, fill: ink, lang: "en")
#set par(leading: 0.58em, spacing: 0.95em)
#show heading.where(level: 1): it => { pagebreak(weak: true); block(below: 12pt, text(19pt, it.body)) }
#show heading.where(level: 2): it => block(
  above: 16pt, below: 8pt, width: 100%, sticky: true, inset: (bottom: 5pt), stroke: (bottom: 0.5pt + rule),
  text(13pt, accent, it.body),
)
#show heading.where(level: 3): set text(10.5pt)
#show heading.where(level: 3): set block(above: 16pt, below: 8pt)

// A long run without a space, such as base64, would otherwise leave the page.
#let unbroken = regex("[!-~\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]{40}")
#let wrapped(string) = string.replace(unbroken, it => it.text + "\u{200b}")
#let long(string) = string.len() > 1500 or string.split("\n").len() > 12
#let small(string) = text(8pt, quiet, string)

#let paragraph(it) = if it.tone == "warning" {
  block(width: 100%, spacing: 5pt, fill: panel, inset: 6pt, stroke: (left: 2pt + doubt), text(8.5pt, wrapped(it.text)))
} else if it.tone == "note" {
  par(small(wrapped(it.text)))
} else if it.tone == "lead" {
  block(width: 100%, below: 10pt, fill: panel, inset: 8pt, text(11pt, weight: "bold", wrapped(it.text)))
} else {
  par(wrapped(it.text))
}

#let facts(it) = block(breakable: long(it.rows.flatten().join()), grid(
  columns: (32mm, 1fr), row-gutter: 6.5pt, column-gutter: 6pt,
  ..it.rows.map(((name, value)) => (text(quiet, name), wrapped(value))).flatten(),
))

#let figures(it) = {
  let crowded = it.headers.len() > 6
  set text(if crowded { 8pt } else { 8.5pt })
  table(
    columns: it.numeric.enumerate().map(((column, numeric)) => if numeric { auto } else {
      let longest = calc.max(0, ..it.rows.map(row => row.at(column).text.len()))
      calc.clamp(longest + 4, 14, 50) * 1fr
    }),
    align: it.numeric.map(numeric => horizon + if numeric { right } else { left }),
    inset: 4.5pt,
    stroke: (_, _) => (bottom: 0.5pt + rule),
    table.header(..it.headers.map(header => text(quiet, weight: "bold", if crowded { header.replace(" ", "\n") } else { header }))),
    ..it.rows.flatten().map(cell => table.cell(
      fill: if cell.heat != none { rgb("#d9382c").transparentize(100% - cell.heat * 50%) },
      text(fill: results.at(cell.text, default: ink), wrapped(cell.text)),
    )),
  )
}

#let bar(it) = box(width: 100%, height: 10pt, fill: panel, {
  if it.share != none { place(rect(width: it.share * 100%, height: 100%, fill: rgb("#86abe0"))) }
  if it.interval != none {
    let (low, high) = it.interval.map(end => end * 100%)
    place(top + left, line(start: (low, 5pt), end: (high, 5pt), stroke: 0.9pt + ink))
    for x in (low, high) { place(top + left, line(start: (x, 2pt), end: (x, 8pt), stroke: 0.9pt + ink)) }
  }
})

#let chart(it) = {
  set text(8.5pt)
  grid(
    columns: (48mm, 1fr, auto),
    align: horizon, row-gutter: 7pt, column-gutter: 7pt,
    grid.header([], grid.cell(colspan: 2, text(quiet, weight: "bold", it.title))),
    ..it.rows.map(((label, one)) => (wrapped(label), bar(one), one.text)).flatten(),
  )
}

#let scatter(it) = block(breakable: false, {
  let (width, height) = (62mm, 44mm)
  let at(x, y, body) = place(
    top + left, dx: x * width - 20mm, dy: (1 - y) * height - 4mm,
    box(width: 40mm, height: 8mm, align(center + horizon, body)),
  )
  let plot = box(width: width, height: height, fill: panel, {
    for tick in range(0, 101, step: 25) {
      let share = tick / 100
      place(top + left, line(start: (share * width, 0pt), end: (share * width, height), stroke: 0.5pt + rule))
      place(top + left, line(start: (0pt, share * height), end: (width, share * height), stroke: 0.5pt + rule))
      at(share, -0.09, small[#tick%])
      at(-0.09, share, small[#tick])
    }
    at(0.5, -0.19, small(it.x_title))
    at(-0.18, 0.5, rotate(-90deg, small(it.y_title)))
    for point in it.points {
      at(point.x, point.y, box(
        fill: accent, stroke: 0.5pt + white, radius: 6pt, inset: 3pt, text(7pt, white, weight: "bold", point.key),
      ))
    }
  })
  let legend = grid(
    columns: 2, gutter: 6pt, ..it.legend.rows.map(((key, name)) => (strong(key), wrapped(name))).flatten(),
  )
  grid(columns: (auto, 1fr), gutter: 10mm, pad(left: 13mm, top: 2mm, bottom: 11mm, plot), text(8.5pt, legend))
})

#let quoted(it) = {
  set text(dir: if it.rtl { rtl } else { ltr })
  block(width: 100%, {
    wrapped(it.before)
    if it.marked != "" { highlight(fill: rgb("#ffe58a"), wrapped(it.marked)) }
    wrapped(it.after)
  })
}

#let transcript(it) = {
  set text(8.5pt)
  let tone = tones.at(it.outcome, default: quiet)
  let framed = block.with(width: 100%, fill: panel, stroke: (left: 2pt + tone))
  framed(sticky: true, above: 8pt, below: 0pt, inset: (x: 7pt, top: 6pt, bottom: 3pt), {
    strong(wrapped(it.title))
    h(7pt)
    text(7.5pt, tone, weight: "bold", upper(it.outcome.replace("_", " ")))
    h(7pt)
    small(wrapped(it.detail))
  })
  framed(above: 0pt, inset: (top: 4pt, rest: 7pt), grid(
    columns: (17mm, 1fr), row-gutter: 7pt, column-gutter: 4pt,
    ..it.quotes.map(one => (small(one.label), quoted(one))).flatten(),
  ), breakable: long(it.quotes.map(one => one.before + one.marked + one.after).join(default: "")))
}

#let draw = (
  heading: it => heading(level: it.level, wrapped(it.text)),
  paragraph: paragraph, facts: facts, table: figures, chart: chart, scatter: scatter, transcript: transcript,
)
#for it in data.blocks { draw.at(it.kind)(it) }
#context [#metadata(counter(page).final().first()) <pages>]
