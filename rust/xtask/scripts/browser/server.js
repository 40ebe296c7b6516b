// Runs games in Chromium for `run.js`. It prints the path of its socket, and ends with its input.
//
// $WSRF_ENGINE is the unpacked web template, and $WSRF_CHROMIUM the browser. `page.js` is the other
// half, inside each tab.
//
// Compiling the engine's code takes longer than most tests do. So a browser serves one game after
// another, and its tabs share one process, which keeps that code.
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');
const { chromium } = require('playwright-core');
const { serve } = require('./site.js');
const { Tab } = require('./tab.js');

const OFFLINE = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
	'--disable-component-update', '--disable-sync'];
// A shared process also outlives a closing tab, whose time would otherwise run out on a busy machine.
// Only the tests of the browser's store need a tab's process to end with it.
const NEEDS_OWN_PROCESSES = 'res://web/test_storing.gd';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'wsrf-browser-'));
// The crash reporter makes an exception of a read outside the engine's memory, as in a player's
// browser. Without it the tab crashes. Chromium has no address to send reports to.
const CATCH_TRAPS = ['--enable-crash-reporter', `--crash-dumps-dir=${scratch}`];
const idleBrowsers = [];

class Browser {
	#context;
	#sharesProcess;
	#keeper = null;
	#address;
	#tabs = [];

	static async launch(sharesProcess) {
		const browser = new Browser();
		browser.#sharesProcess = sharesProcess;
		browser.#context = await chromium.launchPersistentContext(fs.mkdtempSync(path.join(scratch, 'profile-')), {
			executablePath: process.env.WSRF_CHROMIUM,
			args: [...OFFLINE, ...CATCH_TRAPS, ...(sharesProcess ? ['--process-per-site'] : [])],
			// Chromium can't use its sandbox as root.
			chromiumSandbox: process.getuid() !== 0,
			viewport: { width: 640, height: 360 },
			timeout: 0,
		});
		await browser.#context.exposeBinding('openTab', (_, how) => browser.#open(how));
		await browser.#context.exposeBinding('askTab', ({ page }, id, method, ...args) => {
			const tab = browser.#tabs[id] ?? browser.#tabs.find((other) => other.page === page);
			return tab[method](...args);
		});
		return browser;
	}

	// Gives each piece of the game's news to `report`, and returns its exit code.
	async run(job, report) {
		this.#address = await serve(job);
		if (this.#sharesProcess) {
			this.#keeper ??= await this.#keepCode();
		}
		this.#tabs = [];
		await this.#open({ arguments: job.arguments, isFirst: true });
		let news;
		do {
			news = await this.#tabs[0].news();
			report(news);
		} while (news.exitCode === null);
		await Promise.all(this.#tabs.map((tab) => tab.close()));
		return news.exitCode;
	}

	close() {
		return this.#context.close();
	}

	// Returns the new tab's number.
	async #open(how) {
		return this.#tabs.push(await Tab.open(this.#context, this.#address, how, this.#sharesProcess)) - 1;
	}

	// A process keeps a module's compiled code only while one of its tabs has that module.
	async #keepCode() {
		const page = await this.#context.newPage();
		await page.goto(`${this.#address}/keeper.html`, { timeout: 0 });
		await page.evaluate(async () => {
			const { library } = await (await fetch('game')).json();
			const compile = async (file) => WebAssembly.compile(await (await fetch(file)).arrayBuffer());
			window.modules = await Promise.all(['godot.wasm', 'godot.side.wasm', library].map(compile));
		});
		return page;
	}
}

async function runJob(client) {
	const [line] = await once(readline.createInterface(client), 'line');
	const job = JSON.parse(line);
	const sharesProcess = !job.arguments.includes(NEEDS_OWN_PROCESSES);
	const browser = (sharesProcess && idleBrowsers.pop()) || await Browser.launch(sharesProcess);
	// The client is killed if its game hangs.
	const exitCode = await Promise.race([
		browser.run(job, (news) => client.write(`${JSON.stringify(news)}\n`)),
		once(client, 'close').then(() => null),
	]).catch((error) => console.error(error));
	// After a crash or a hang, the process is of no use to the next game.
	if (sharesProcess && exitCode === 0) {
		idleBrowsers.push(browser);
	} else {
		await browser.close();
	}
	client.end();
}

process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
const socket = path.join(scratch, 'socket');
net.createServer(runJob).listen(socket, () => console.log(socket));
process.stdin.resume().on('end', async () => {
	await Promise.all(idleBrowsers.map((browser) => browser.close()));
	process.exit();
});
