// One check: its findings, its slices and its report, and beside them what can be done with it.
import {get} from "./api.js";
import {actionCards} from "./check_actions.js";
import {card, el, fill, hint, list, onChange, table, tabs} from "./elements.js";
import {sliceViewer} from "./slices.js";
import {
    badge, holdUp, kindWords, localTime, outcome, passRate, personName, sentence, settingWords, signed,
} from "./words.js";

const mostShownChecks = 8;
const mostFailuresAtTop = 3;

const withUnit = (text, unit) => text + (["%", "°"].includes(unit) ? "" : " ") + unit;
const figure = (label, value) => el("div", {class: "figure"}, el("strong", {}, value), label);

function conditionRow(condition) {
    const {value, unit, bound, level, tolerance} = condition;
    const digits = unit === "%" ? 1 : 2;
    const figures = condition.kind.endsWith("gamma") ? passRate(value) :
        withUnit(bound === "within" ? signed(value, digits) : value.toFixed(digits), unit);
    const sign = {"within": "±", "at least": "≥ ", "at most": "≤ "}[bound];
    return [sentence(condition.name), figures, withUnit(sign + Number(tolerance.toPrecision(3)), unit),
        badge(condition.passes ? "good" : "bad", condition.passes ? "Met" : sentence(level))];
}

// All that are not met, and as many others as there is room for.
function conditionsCard(conditions) {
    const failed = conditions.filter((one) => !one.passes);
    const sorted = [...failed, ...conditions.filter((one) => one.passes)];
    const shown = sorted.slice(0, Math.max(failed.length, mostShownChecks));
    const holder = el("div");
    const show = (some) => fill(holder, table(["Check", ">Found", ">Tolerance", ""], some.map(conditionRow)),
        some.length < sorted.length && el("button", {click: () => show(sorted)}, `Show all ${sorted.length}`));
    show(shown);
    return conditions.length > 0 && card("Checks", holder);
}

function verdictCard(check, report) {
    const [tone, words] = outcome(check);
    const {delivery, diagnosis} = report;
    const failed = report.checks.filter((one) => !one.passes).slice(0, mostFailuresAtTop).map(conditionRow);
    const lines = [...report.reasons, ...[delivery, diagnosis].flatMap((part) => part ? part.sentences : [])];
    return el("section", {class: `card verdict ${tone}`, id: "verdict"},
        el("div", {class: "figures"},
            figure(report.level ? sentence(report.level) : "Nothing is confirmed", words.split(":")[0]),
            report.gamma && figure(`Gamma, ${report.gamma.criteria.split(",")[0]}`, passRate(check.gamma_percent)),
            check.mean_dose_percent !== null && figure("Mean of the high dose", `${signed(check.mean_dose_percent)}%`),
            !report.gamma && check.kind === "plan" && figure("Dose of the planning system", "None"),
            delivery && figure("Fractions logged", `${delivery.fractions} of ${delivery.planned_fractions}`),
            figure("Noise", `${report.uncertainty_percent.toFixed(1)}%`)),
        list(failed.map(([name, found, limit]) => el("b", {}, `${name}: ${found}, and the tolerance is ${limit}`))),
        list([...new Set(lines)].map(sentence)));
}

function reportTabs(check, report) {
    const file = (name) => `/api/checks/${check.id}/${name}`;
    const cautions = [...report.warnings.filter((line) => !report.reasons.includes(line)),
        ...report.not_checked.map((line) => `not checked: ${line}`)];
    const generic = report.machine.is_generic && el("p", {class: "banner caution"},
        `${report.machine.name} is a generic model, not this machine's own. Base no clinical decision on it.`);
    const overview = el("div", {}, generic, verdictCard(check, report), sliceViewer(check),
        conditionsCard(report.checks),
        cautions.length > 0 && card("What the verdict rests on", list(cautions.map(sentence))));
    const holder = el("div", {}, overview);
    const show = (name) =>
        fill(holder, name === "overview" ? overview : el("iframe", {src: file("report.html"), title: "The report"}));
    const download = (words, name) => el("a", {href: file(name), download: `check-${check.id}-${name}`}, words);
    return [el("div", {class: "toolbar"}, tabs([["overview", "Overview"], ["report", "Full report"]], "overview", show),
        el("div", {class: "links"}, download("PDF", "report.pdf"), download("RTDOSE", "dose.dcm"),
            download("JSON", "report.json"))), holder];
}

function stateCard(check) {
    const [tone, words] = outcome(check);
    const advice = {
        waiting: "The check starts by itself once its files are whole.",
        refused: "It starts again by itself if other files come, or you can run it with other settings.",
    }[check.state];
    return el("section", {class: `card verdict ${tone}`, id: "verdict"},
        el("div", {class: "figures"}, figure("", words)), el("p", {class: "lines"}, holdUp(check)),
        advice && check.kind !== "log" && hint(advice));
}

// A delivery's verdict says nothing of these, so they stand above it.
function looseLogsBanner({kind, related}) {
    const logs = related.filter((one) => one.kind === "log");
    return kind !== "log" && logs.length > 0 && el("div", {class: "banner caution", id: "loose-logs"},
        "These logs may be of this plan, and are in no check of its delivery:",
        list(logs.map((log) => el("a", {href: `#/checks/${log.id}`}, log.message))));
}

function heading(check) {
    const settings = settingWords(check);
    const facts = [check.patient_id, `${kindWords[check.kind]} ${check.plan_label}`, check.machine, check.technique,
        `check ${check.id}`, localTime(check.finished_ms || check.created_ms)];
    return [el("h1", {}, personName(check.patient_name)),
        el("p", {class: "facts"}, facts.filter((fact) => fact).join(" · ")),
        check.is_report_intact === false &&
            el("p", {class: "banner bad"}, "The report's files have been changed since the check. Run it again."),
        check.replaced_by && el("p", {class: "banner caution"}, "This check is replaced by ",
            el("a", {href: `#/checks/${check.replaced_by}`}, `check ${check.replaced_by}`), "."),
        looseLogsBanner(check),
        (check.requested_by || settings) && el("p", {class: "banner quiet"},
            check.requested_by ? `Run by ${check.requested_by}` : "Run", settings && ` with ${settings}`)];
}

export async function checkView(root, service, id) {
    const [top, findings, side] = [el("div"), el("div"), el("aside")];
    fill(root, top, el("div", {class: "columns"}, findings, side));
    const drawHeading = onChange((check) => fill(top, heading(check)));
    const drawActions = actionCards(side, service, refresh);
    let report = null;
    async function refresh() {
        const check = await get(`checks/${id}`);
        drawHeading(check);
        if (check.state !== "done") {
            fill(findings, stateCard(check));
        } else if (!report) {
            report = await get(`checks/${id}/report.json`).catch((error) => fill(findings, card("", error.message)));
            if (report) fill(findings, reportTabs(check, report));
        }
        drawActions(check, report);
    }
    await refresh();
    return refresh;
}
