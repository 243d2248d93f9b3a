//! The HTML report in headless Chromium, which is driven by its DevTools protocol over a pair of pipes.
//!
//! `CHROMIUM` names the browser; the default is `chromium` on the PATH.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use libtest_mimic::{Failed, Trial};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Ran, binary};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe";

fn chromium() -> String {
    std::env::var("CHROMIUM").unwrap_or("chromium".into())
}

struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    /// The address of everything that the page has asked for.
    requests: Vec<Value>,
    folder: TempDir,
}

impl Browser {
    /// Runs the binary in a folder that holds `files`, and opens the `page.html` that it writes.
    fn open(files: &[(&str, &str)], arguments: &[&str]) -> Result<Browser, Failed> {
        let folder = tempfile::tempdir()?;
        files.iter().try_for_each(|(name, text)| std::fs::write(folder.path().join(name), text))?;
        let ran = Ran::of(binary().current_dir(&folder).args(arguments), b"")?;
        let page = folder.path().join("page.html");
        if !page.exists() {
            return Err(format!("there is no page:\n{}", ran.text).into());
        }
        // Chromium reads descriptor 3 and writes 4. As root, it starts only without its sandbox.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh", &chromium()])
            .args(FLAGS.split(' ').chain(rustix::process::geteuid().is_root().then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let replies = BufReader::new(process.stdout.take().ok_or("no pipe")?);
        let mut browser = Browser { process, replies, session: Value::Null, requests: Vec::new(), folder };
        browser.load(&page)?;
        Ok(browser)
    }

    fn load(&mut self, page: &Path) -> Result<(), Failed> {
        let tab = self.send("Target.createTarget", json!({"url": "about:blank"}))?;
        let attached = self.send("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}))?;
        self.session = attached["sessionId"].clone();
        self.send("Network.enable", json!({}))?;
        self.send("Page.navigate", json!({"url": format!("file://{}", page.display())}))?;
        let loaded = "new Promise(done => document.readyState == 'complete' ? done() : addEventListener('load', done))";
        self.evaluate(loaded).map(drop)
    }

    fn send(&mut self, method: &str, parameters: Value) -> Result<Value, Failed> {
        let mut command = json!({"id": 1, "method": method, "params": parameters});
        if !self.session.is_null() {
            command["sessionId"] = self.session.clone();
        }
        self.process.stdin.as_ref().ok_or("no pipe")?.write_all(format!("{command}\0").as_bytes())?;
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes)?;
            let text = bytes.strip_suffix(b"\0").ok_or_else(|| format!("`{}` ended early", chromium()))?;
            let mut message: Value = serde_json::from_slice(text)?;
            match message["method"].as_str() {
                Some("Network.requestWillBeSent") => self.requests.push(message["params"]["request"]["url"].take()),
                Some(_) => {}
                None if message["error"].is_null() => return Ok(message["result"].take()),
                None => return Err(format!("{method}: {message}").into()),
            }
        }
    }

    fn evaluate(&mut self, expression: &str) -> Result<Value, Failed> {
        let parameters = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.send("Runtime.evaluate", parameters)?;
        if reply["exceptionDetails"].is_null() { Ok(reply["result"]["value"].take()) } else { Err(reply.into()) }
    }

    fn expect(&mut self, expression: &str, expected: Value) -> Result<(), Failed> {
        let got = self.evaluate(expression)?;
        if got == expected { Ok(()) } else { Err(format!("{expression}\nis {got}, not {expected}").into()) }
    }

    fn press(&mut self, key: &str, code: u32) -> Result<(), Failed> {
        let event = |kind| json!({"type": kind, "key": key, "code": key, "windowsVirtualKeyCode": code});
        ["keyDown", "keyUp"].into_iter().try_for_each(|kind| self.send("Input.dispatchKeyEvent", event(kind)).map(drop))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Waiting closes its input, on which it ends. Only then can its profile go.
        let _ = self.process.wait();
    }
}

fn pipeline() -> Result<Browser, Failed> {
    let arguments =
        "check a.mlir --html page.html --opt builtin -- --convert-vector-to-scf --lower-affine --convert-scf-to-spirv";
    Browser::open(
        &[("a.mlir", include_str!("../../../examples/row-sums.mlir"))],
        &arguments.split(' ').collect::<Vec<_>>(),
    )
}

fn keyboard_moves_along_the_stages() -> Result<(), Failed> {
    let mut browser = pipeline()?;
    let expect_stage = |browser: &mut Browser, pass: &str, shown: &str| {
        browser.expect("document.activeElement.labels[0].querySelector('b').innerText", json!(pass))?;
        browser.expect("getComputedStyle(document.activeElement.labels[0]).outlineStyle", json!("solid"))?;
        let sections = "[...document.querySelectorAll('section')].filter(it => it.checkVisibility())";
        browser.expect(&format!("{sections}.map(it => it.innerText.includes('{shown}'))"), json!([true]))
    };
    browser.press("Tab", 9)?;
    expect_stage(&mut browser, "lower-affine", "affine.for")?;
    browser.press("ArrowRight", 39)?;
    expect_stage(&mut browser, "convert-scf-to-spirv", "spirv.mlir.loop")?;
    browser.press("Tab", 9)?;
    browser.expect("document.activeElement.className", json!("scroll"))?;
    browser.evaluate("document.querySelector(':checked').focus()")?;
    (0..2).try_for_each(|_| browser.press("ArrowLeft", 37))?;
    expect_stage(&mut browser, "convert-vector-to-scf", "leaves the function as it is")
}

/// Gives whether the page is light, and the texts whose contrast with their background is below WCAG's 4.5.
const LEGIBILITY: &str = r"{
    const parts = colour => colour.match(/[\d.]+/g).map(Number);
    const linear = part => part <= 10 ? part / 3294 : ((part / 255 + 0.055) / 1.055) ** 2.4;
    const light = colour => parts(colour).slice(0, 3).reduce((sum, part, at) => sum + linear(part) * [0.2126, 0.7152, 0.0722][at], 0.05);
    const behind = it => { const colour = getComputedStyle(it).backgroundColor; return parts(colour).length > 3 ? behind(it.parentElement) : colour };
    const contrast = it => { const ratio = light(getComputedStyle(it).color) / light(behind(it)); return Math.max(ratio, 1 / ratio) };
    [light(behind(document.body)) > 0.5, [...document.body.querySelectorAll('*')].filter(it => contrast(it) < 4.5).map(it => it.outerHTML)]
}";

const MARKUP: &str = "</td></style><img src=a.mlir><script>document.title='taken'</script>";

/// A miscompile in a tensor, with markup in the name of the function, of a file, in a string and in a comment.
fn hostile_miscompile() -> Result<Browser, Failed> {
    let program = |last| {
        format!(
            "func.func @\"{MARKUP}\"() -> tensor<2xi8> {{ // {MARKUP}\n  vector.print str \"{MARKUP}\"\n  \
            %0 = arith.constant dense<[1, {last}]> : tensor<2xi8> // {MARKUP}\n  return %0 : tensor<2xi8>\n}}"
        )
    };
    let after = "<img src=\"a.mlir\">.mlir";
    Browser::open(&[("a.mlir", &program(2)), (after, &program(3))], &["diff", "a.mlir", after, "--html", "page.html"])
}

fn is_legible_in_light_dark_and_narrow() -> Result<(), Failed> {
    let mut browser = hostile_miscompile()?;
    for (scheme, is_light) in [("light", true), ("dark", false)] {
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        browser.send("Emulation.setEmulatedMedia", json!({"features": features}))?;
        browser.expect(LEGIBILITY, json!([is_light, []]))?;
    }
    let phone = json!({"width": 380, "height": 700, "deviceScaleFactor": 1, "mobile": false});
    browser.send("Emulation.setDeviceMetricsOverride", phone)?;
    browser.expect("document.documentElement.scrollWidth <= 380", json!(true))
}

fn keeps_text_as_text_and_loads_nothing() -> Result<(), Failed> {
    let mut browser = hostile_miscompile()?;
    browser.expect("document.querySelectorAll('script, img, [src], [href]').length", json!(0))?;
    browser.expect("document.querySelector('h2 code').innerText", json!(format!("@{MARKUP}")))?;
    browser.expect("document.title", json!("miscompile: a.mlir and <img src=\"a.mlir\">.mlir"))?;
    browser.expect("[...document.querySelectorAll('.grid b')].map(it => it.innerText)", json!(["2", "3"]))?;
    let page = format!("file://{}/page.html", browser.folder.path().display());
    if browser.requests == [json!(page)] { Ok(()) } else { Err(format!("it asked for {:?}", browser.requests).into()) }
}

fn shows_the_lanes_of_an_mma() -> Result<(), Failed> {
    let lesson = include_str!("../../../examples/lessons/6-tensor-core.mlir");
    let mut browser = Browser::open(&[("a.mlir", lesson)], &["diff", "a.mlir", "a.mlir", "--html", "page.html"])?;
    // The PTX ISA's figures for m8n8k16: row 3 of each matrix.
    let rows = "[...document.querySelectorAll('.lanes')].map(it => it.rows[3].innerText.replaceAll('\\t', ' '))";
    let a = "12 12 12 12 13 13 13 13 14 14 14 14 15 15 15 15";
    browser.expect(rows, json!([a, "0 4 8 12 16 20 24 28", "12 12 13 13 14 14 15 15"]))
}

pub fn trials() -> Vec<Trial> {
    let trial = |name: &str, test: fn() -> _| referee_testkit::trial(format!("browser::{name}"), &[&chromium()], test);
    vec![
        trial("keyboard_moves_along_the_stages", keyboard_moves_along_the_stages),
        trial("is_legible_in_light_dark_and_narrow", is_legible_in_light_dark_and_narrow),
        trial("keeps_text_as_text_and_loads_nothing", keeps_text_as_text_and_loads_nothing),
        trial("shows_the_lanes_of_an_mma", shows_the_lanes_of_an_mma),
    ]
}
