//! Table I as Markdown.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::record::{Curve, LADDER_MODEL, Row, Run, Series};
use crate::catalogue::Entry;
use crate::figures::declaration::method_title;
use crate::figures::files::{escaped, markdown_table};
use crate::settings::Method;

const IN_LINK: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');

const OPENING: &str = "\
# Table I

Written by `drypoint figures table-1`, with a section for each renderer and processor that has run it into this folder.

Rates are frames a second of apparent ridges at 800 × 800, `--as-is`, from the median of views around the model. Each \
frame has a new view and is timed until the driver has finished. Judd is `--method object`. As in the paper, every \
method goes through the driver (`--driver-only`): Judd's extracts segments on the CPU, and the driver draws the mesh \
and strokes them. The filter is the hybrid's \
image-space pass alone, from a timer query. The last columns are the paper's: J is Judd's method and O the hybrid, on a \
laptop with a GeForce 8200M and on a workstation with a Quadro FX 5600.
";

pub(super) fn text(runs: &[Run]) -> String {
    runs.iter().map(section).fold(OPENING.to_owned(), |page, section| page + &section)
}

fn section(run: &Run) -> String {
    let (first, link) = (&run.records[0], utf8_percent_encode(&run.name, IN_LINK));
    let software = match (first.software, first.driver_only) {
        (false, _) => "",
        (true, true) => {
            "This renderer runs shaders on the processor, so no GPU took part. The help for a software driver was off. "
        }
        (true, false) => {
            "This renderer runs shaders on the processor. Unlike the paper's, these times had the help for a software driver. "
        }
    };
    let ladder: Vec<_> = run.rows(Series::Ladder).map(|row| measured(run, Some(row))).collect();
    format!(
        "\n## {machine}\n\n{software}{frames} views a model. [CSV](table-1/{link}.csv)\n\n{table}\n\
         ![Frame rates and speed-ups](table-1/{link}.png)\n\n\
         ### One shape, more vertices\n\n{cube}, a generated stand-in, under steps of subdivision.\n\n{ladder}\n\
         ### Trends\n\nThe exponent is the slope of the least-squares line through the logarithms of the quantity and \
         of the vertex count: 0 for no dependence, 1 for proportion.\n\n{trends}",
        machine = escaped(&run.machine()),
        frames = first.frames,
        table = models(run),
        cube = LADDER_MODEL,
        ladder = markdown_table(&headings(run), 0, &ladder),
        trends = trends(run),
    )
}

fn headings(run: &Run) -> Vec<String> {
    let rates = run.methods().map(|method| method_title(method).to_owned());
    let speed_ups = run.rivals().map(|method| format!("{} / Judd", method.name()));
    ["vertices".into()].into_iter().chain(rates).chain(speed_ups).chain(["filter, ms".into()]).collect()
}

/// The cells under [`headings`], for a mesh that may have been absent.
fn measured(run: &Run, row: Option<Row>) -> Vec<String> {
    let cell = |value: Option<f64>, digits: usize| value.map_or("–".into(), |value| format!("{value:.digits$}"));
    let vertices = row.map_or("absent".into(), |row| row.0[0].vertices.to_string());
    let rates = run.methods().map(|method| cell(row.and_then(|row| row.fps(method)), 0));
    let speed_ups = run.rivals().map(|method| cell(row.and_then(|row| row.speed_up(method)), 2));
    [vertices].into_iter().chain(rates).chain(speed_ups).chain([cell(row.and_then(Row::filter_ms), 2)]).collect()
}

fn models(run: &Run) -> String {
    let line = |entry: &Entry| {
        let paper = entry.table?;
        let row = run.rows(Series::Table).find(|row| row.0[0].model == entry.name);
        let machines = [paper.laptop, paper.workstation]
            .map(|[j, o, ratio]| [format!("{j}"), format!("{o}"), format!("{ratio:.1}")]);
        Some([vec![entry.title()], measured(run, row), vec![paper.vertices.to_string()], machines.concat()].concat())
    };
    let papers = ["paper's vertices", "laptop J", "O", "O / J", "workstation J", "O", "O / J"].map(String::from);
    let header = [vec!["model".into()], headings(run), papers.into()].concat();
    markdown_table(&header, 1, &Entry::all().iter().filter_map(line).collect::<Vec<_>>())
}

fn trends(run: &Run) -> String {
    let mut curves = run.speed_ups();
    curves.push(run.curve(Series::Table, "filter, ms".into(), |row| row.filter_ms()));
    let on_ladder = |method: Method| {
        run.curve(Series::Ladder, format!("{} / Judd, one shape", method.name()), |row| row.speed_up(method))
    };
    curves.extend(run.rivals().map(on_ladder));
    curves.push(run.curve(Series::Ladder, "filter, ms, one shape".into(), |row| row.filter_ms()));
    let line = |curve: &Curve| {
        let mut values: Vec<_> = curve.points.iter().map(|point| point[1]).collect();
        values.sort_by(f64::total_cmp);
        let numbers = [*values.first()?, values[values.len() / 2], *values.last()?, exponent(&curve.points)];
        Some([curve.title.clone()].into_iter().chain(numbers.map(|number| format!("{number:.2}"))).collect())
    };
    let header = ["quantity", "least", "median", "most", "exponent"].map(String::from);
    markdown_table(&header, 1, &curves.iter().filter_map(line).collect::<Vec<_>>())
}

/// The p of the power law y = a xᵖ that fits the points best.
fn exponent(points: &[[f64; 2]]) -> f64 {
    let logs = || points.iter().map(|point| point.map(f64::ln));
    let mean = logs().map(|[x, _]| x).sum::<f64>() / points.len() as f64;
    logs().map(|[x, y]| (x - mean) * y).sum::<f64>() / logs().map(|[x, _]| (x - mean).powi(2)).sum::<f64>()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_exponent_of_a_square_root_is_a_half() {
        assert!((super::exponent(&[[1.0, 3.0], [4.0, 6.0], [100.0, 30.0]]) - 0.5).abs() < 1e-12);
    }
}
