// Signing a check, running it again, giving its plan logs, and removing it.
import {post, remove} from "./api.js";
import {uploadForm} from "./arrivals.js";
import {card, choice, el, field, fill, form, hint, list, onChange} from "./elements.js";
import {badge, decisionBadge, kindWords, localTime, outcome} from "./words.js";

const signoffEntry = (entry) => el("div", {class: "entry"}, decisionBadge(entry.decision), " ", entry.name,
    el("div", {class: "second"}, localTime(entry.time)), el("div", {class: "lines"}, entry.comment));

function signoffCard({id, verdict, signoffs, hash}, user, refresh) {
    const sign = (fields) => post(`checks/${id}/signoff`, {...fields, report_sha256: hash}).then(refresh);
    const signing = form({id: "signoff"}, sign,
        el("label", {}, verdict === "pass" ? "Comment" : "Comment, which is needed to accept it",
            el("textarea", {name: "comment", rows: 3})),
        el("div", {class: "buttons"}, el("button", {class: "primary", name: "decision", value: "accepted"}, "Accept"),
            el("button", {name: "decision", value: "rejected"}, "Reject")),
        hint(`As ${user.name}, for the report `, el("code", {title: hash}, hash.slice(0, 12)), ". It is final."));
    return card("Sign-off", signoffs.map(signoffEntry),
        signoffs.length > 0 ? el("details", {}, el("summary", {}, "Sign again"), signing) : signing);
}

function settingsOf({override, ...fields}) {
    const settings = Object.fromEntries(Object.entries(fields).filter(([, value]) => value.trim()));
    const overrides = override.split("\n").filter((line) => line.trim());
    return overrides.length > 0 ? {...settings, override: overrides} : settings;
}

function againCard({id, state, settings, structures}, machines, refresh) {
    const run = async (fields) => {
        location.assign(`#/checks/${(await post(`checks/${id}/again`, {settings: settingsOf(fields)})).id}`);
        await refresh();
    };
    const usual = ["", "As usual"];
    const among = (label, name, values) =>
        choice(label, {name}, [usual, ...values.map((value) => [value, value])], settings[name]);
    const text = (label, name, placeholder) => field(label, {name, placeholder, value: settings[name]});
    return card("", el("details", {open: state === "refused", id: "again"},
        el("summary", {}, state === "waiting" ? "Check it now, as it is" : "Run again"),
        form({}, run,
            field("Metal at the top of the CT's scale",
                {name: "metal", list: "metals", placeholder: "titanium, steel, …", value: settings.metal}),
            el("datalist", {id: "metals"}, ["titanium", "steel"].map((value) => el("option", {value}))),
            el("label", {}, "Densities in g/cm³, a structure to a line", el("textarea",
                {name: "override", rows: 2, placeholder: "Bolus=1.03"}, [].concat(settings.override || []).join("\n"))),
            structures.length > 0 && hint(structures.join(", ")),
            text("Body outline", "body", "The EXTERNAL structure, or none"),
            text("Water in the CT's place, in mm", "phantom", "300, or 300x200x400"),
            among("Dose to", "dose_to", ["medium", "water"]),
            machines.length > 1 && among("Machine", "machine", machines),
            text("Fraction group", "fraction_group", "A number, or all"),
            text("Uncertainty in percent", "uncertainty_percent", "As usual"),
            el("button", {class: "primary"}, "Run"))));
}

function relatedCard({id, related}) {
    const entry = (check) => el("a", {class: check.id === id ? "entry current" : "entry", href: `#/checks/${check.id}`},
        `${kindWords[check.kind]}, check ${check.id} `, badge(...outcome(check)), " ",
        check.decision && decisionBadge(check.decision), el("div", {class: "second"}, localTime(check.created_ms)));
    return related.length > 1 && card("Checks of this plan", related.map(entry));
}

function logsCard({id, logs}) {
    return card("", el("details", {id: "logs"},
        el("summary", {}, "Delivery logs", logs.length > 0 && ` (${logs.length})`),
        list(logs.map((log) => [log.received_as, el("div", {class: "second"}, `${log.name} in the report`)])),
        uploadForm("Add this plan's logs, with both files of a Dynalog", id)));
}

function claimCard({id, plan}) {
    const claim = () => post(`checks/${id}/claim`).then(() => location.assign(plan ? `#/checks/${plan.id}` : "#/"));
    return card("Which plan was given?", form({id: "claim"}, claim,
        el("button", {class: "primary"}, "It is of this plan"),
        hint("It is listed beside each plan that it fits. Later logs pass over a plan whose check is rejected.")));
}

function endButtons({id, isUnderWay}, user, refresh) {
    const removeCase = async () => {
        if (!confirm("Remove all runs of this check, with their files? A plan takes its deliveries along.")) return;
        await remove(`checks/${id}`);
        location.assign("#/");
    };
    const cancel = () => post(`checks/${id}/cancel`).then(refresh);
    if (isUnderWay) return form({}, cancel, el("button", {}, "Cancel the check"));
    return user.is_administrator && form({}, removeCase, el("button", {class: "danger"}, "Remove the case"));
}

// Returns the function that draws them. Each is drawn anew only when it changes, so that what is being typed stays.
export function actionCards(side, {user, machines}, refresh) {
    const part = (make) => {
        const holder = side.appendChild(el("div"));
        return onChange((value) => fill(holder, value && make(value)));
    };
    const drawSignoff = part((value) => signoffCard(value, user, refresh));
    const drawAgain = part((value) => againCard(value, machines, refresh));
    const drawClaim = part(claimCard);
    const drawLogs = part(logsCard);
    const drawRelated = part(relatedCard);
    const drawEnd = part((value) => endButtons(value, user, refresh));
    return (check, report) => {
        const {id, kind, state, verdict, signoffs, settings, related, logs, report_sha256: hash} = check;
        const isUnderWay = state === "queued" || state === "running";
        const structures = report ? report.structures.map((structure) => structure.name) : [];
        drawSignoff(report && {id, verdict, signoffs, hash});
        drawAgain(!isUnderWay && kind !== "log" && {id, state, settings, structures});
        drawClaim(check.can_be_claimed && {id, plan: related.find((one) => one.kind === "plan")});
        drawLogs(["plan", "delivery"].includes(kind) && {id, logs});
        drawRelated({id, related});
        drawEnd({id, isUnderWay});
    };
}
