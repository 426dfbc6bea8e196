//! Lag against clusters in flight, as SVG, with both axes logarithmic.

use crate::burst::Outcome;

fn x(clusters: usize) -> f64 {
    70.0 + 250.0 * ((clusters as f64).log10() - 1.0)
}

fn y(seconds: f64) -> f64 {
    280.0 - 80.0 * seconds.max(1.0).log10()
}

fn label(x: f64, y: f64, anchor: &str, colour: &str, words: impl std::fmt::Display) -> String {
    format!("<text x='{x:.0}' y='{y:.0}' text-anchor='{anchor}' fill='{colour}'>{words}</text>\n")
}

pub fn lag(ours: &[Outcome], theirs: &[Outcome]) -> String {
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 680 330' font-family='sans-serif' font-size='12'>\n",
    );
    svg += "<rect width='680' height='330' fill='white'/>\n";
    svg += &label(
        20.0,
        20.0,
        "start",
        "black",
        "Seconds from Azure finishing to the client knowing (p95 of those that it saw succeed)",
    );
    svg += &label(320.0, 320.0, "middle", "black", "Clusters created at once");
    for seconds in [1.0, 10.0, 100.0, 1000.0] {
        svg += &format!("<path d='M50 {:.0}H590' stroke='#ddd'/>\n", y(seconds));
        svg += &label(44.0, y(seconds) + 4.0, "end", "#555", seconds);
    }
    svg.extend(ours.iter().map(|own| label(x(own.asked), 300.0, "middle", "#555", own.asked)));
    for (name, colour, outcomes, offset) in
        [("Fleetyard", "#0b6bcb", ours, 18.0_f64), ("Python SDK", "#b4530a", theirs, -10.0)]
    {
        let points = Vec::from_iter(
            outcomes.iter().map(|own| format!("{:.0},{:.0}", x(own.asked), y(own.lag))),
        )
        .join(" ");
        svg += &format!(
            "<polyline points='{points}' fill='none' stroke='{colour}' stroke-width='2'/>\n"
        );
        for own in outcomes {
            let (x, y) = (x(own.asked), y(own.lag));
            svg += &format!("<circle cx='{x:.0}' cy='{y:.0}' r='3.5' fill='{colour}'/>\n");
            svg += &label(x, y + offset, "middle", colour, format!("{:.0} s", own.lag));
            let lost = own.asked - own.succeeded;
            if lost > 0 {
                let note = format!("gave up on {lost}");
                svg += &label(x, y + offset + 14.0 * offset.signum(), "middle", colour, note);
            }
        }
        svg.extend(
            outcomes.last().map(|last| label(598.0, y(last.lag) + 4.0, "start", colour, name)),
        );
    }
    svg + "</svg>\n"
}
