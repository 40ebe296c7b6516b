// Runs the unpacked game in the working folder in Chromium, as if it were a program: it prints what
// the game prints, and ends with the game's exit code.
//
//   node run.js ARGUMENTS_OF_GODOT...
//
// $WSRF_ENGINE is the unpacked web template, $WSRF_CHROMIUM the browser, and $XDG_DATA_HOME its
// profile. `page.js` is the other half, inside each tab.
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { chromium } = require('playwright-core');

const LIBRARIES = 'addons/wsrf/bin';
const LIBRARY = fs.readdirSync(LIBRARIES).find((name) => name.endsWith('.wasm'));
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };
const OFFLINE = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
	'--disable-component-update', '--disable-sync'];
// Checking and optimizing all of the engine's code takes longer than most tests do.
const QUICK_START = '--js-flags=--wasm-lazy-validation --no-wasm-tier-up --no-wasm-dynamic-tiering';
// In one process the tabs share compiled code, and start three times as fast. That process also
// outlives a closing tab, whose time would otherwise run out on a busy machine. Only the tests of
// the browser's store need a tab's process to end with it.
const SHARES_PROCESS = !process.argv.includes('res://web/test_storing.gd');
// A program that aborts has this exit code.
const CRASHED = 134;

function filesIn(folder) {
	const names = fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
	return names.filter((name) => fs.statSync(name).isFile());
}

// Returns what a tab starts with. Some tests read the manual, and the promises about the API.
function describeGame() {
	const encoded = (file) => fs.readFileSync(file).toString('base64');
	const inRepo = (name) => path.join(process.env.WSRF_REPO, name);
	const project = filesIn('.').filter((file) => !file.startsWith(LIBRARIES));
	const promises = [inRepo('README.md'), inRepo('tests/promises/api.txt'), ...filesIn(inRepo('docs'))];
	return JSON.stringify({
		library: LIBRARY,
		environment: Object.entries(process.env).filter(([name]) => name.startsWith('WSRF_')),
		project: project.map((file) => [file, encoded(file)]),
		repo: promises.map((file) => [file, encoded(file)]),
	});
}

// Serves the game on this machine alone, and returns its address.
async function serve() {
	const game = describeGame();
	const server = http.createServer((request, response) => {
		const [name, query] = path.basename(request.url).split('?');
		const file = [__dirname, process.env.WSRF_ENGINE, LIBRARIES]
			.map((folder) => path.join(folder, name)).find(fs.existsSync);
		response.setHeader('Content-Type', TYPES[path.extname(name)] ?? 'application/json');
		response.setHeader('Cache-Control', 'no-store');
		// A sandboxed page may store nothing, and counts as another site.
		response.setHeader('Access-Control-Allow-Origin', '*');
		if (query === 'sandboxed') {
			response.setHeader('Content-Security-Policy', 'sandbox allow-scripts');
		}
		if (name === 'game') {
			response.end(game);
		} else if (path.extname(name) && file) {
			fs.createReadStream(file).pipe(response);
		} else {
			response.writeHead(404).end();
		}
	});
	await new Promise((resolve) => { server.listen(0, '127.0.0.1', resolve); });
	return `http://127.0.0.1:${server.address().port}`;
}

// One run of the game. What it prints, and its end, wait here until `news` is called.
class Tab {
	static all = [];

	#lines = [];
	#exitCode = null;
	#wake = () => {};

	static async open(browser, address, how) {
		const tab = new Tab();
		tab.page = await browser.newPage();
		tab.devTools = await browser.newCDPSession(tab.page);
		tab.id = Tab.all.push(tab) - 1;
		tab.page.on('console', (line) => tab.#print(line.type() === 'error' ? 'errors' : 'output', line.text()));
		tab.page.on('pageerror', (error) => tab.#fail(error.stack || error));
		tab.page.on('crash', () => tab.#fail('the tab has crashed'));
		const query = how.isSandboxed ? '?sandboxed' : '';
		const fragment = encodeURIComponent(JSON.stringify(how));
		await tab.page.goto(`${address}/page.html${query}#${fragment}`, { waitUntil: 'commit', timeout: 0 });
		return tab;
	}

	async news() {
		while (this.#lines.length === 0 && this.#exitCode === null) {
			await new Promise((resolve) => { this.#wake = resolve; });
		}
		return { lines: this.#lines.splice(0), exitCode: this.#exitCode };
	}

	// Closes the tab, as a player does.
	close(exitCode = 0) {
		return this.#end(exitCode, async () => {});
	}

	// Ends the tab so that the page hears nothing of it.
	kill() {
		const silence = () => this.devTools.send('Emulation.setScriptExecutionDisabled', { value: true });
		const crash = () => new Promise((resolve) => {
			this.page.once('crash', resolve);
			this.devTools.send('Page.crash').catch(() => {});
		});
		return this.#end(CRASHED, SHARES_PROCESS ? silence : crash);
	}

	// Has the browser allow the whole site only this many bytes. Without a number it lifts the limit.
	async limitStorage(quotaSize) {
		const { origin } = new URL(this.page.url());
		await this.devTools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize });
	}

	async #end(exitCode, first) {
		if (!this.isEnding) {
			this.isEnding = true;
			await first();
			await this.page.close();
			this.#exitCode = exitCode;
			this.#wake();
		}
	}

	#print(stream, text) {
		this.#lines.push({ stream, text: `${text}\n` });
		this.#wake();
	}

	#fail(why) {
		if (!this.isEnding) {
			this.#print('errors', `ERROR: ${why}`);
			this.close(CRASHED);
		}
	}
}

async function main() {
	const address = await serve();
	const browser = await chromium.launchPersistentContext(process.env.XDG_DATA_HOME, {
		executablePath: process.env.WSRF_CHROMIUM,
		args: [...OFFLINE, QUICK_START, ...(SHARES_PROCESS ? ['--process-per-site'] : [])],
		// Chromium can't use its sandbox as root.
		chromiumSandbox: process.getuid() !== 0,
		viewport: { width: 640, height: 360 },
		timeout: 0,
	});
	await browser.exposeBinding('openTab', async (_, how) => (await Tab.open(browser, address, how)).id);
	await browser.exposeBinding('askTab', ({ page }, id, method, ...args) => {
		const tab = Tab.all[id] ?? Tab.all.find((other) => other.page === page);
		return tab[method](...args);
	});
	const first = await Tab.open(browser, address, { arguments: process.argv.slice(2), isFirst: true });
	for (;;) {
		const { lines, exitCode } = await first.news();
		process.stdout.write(lines.map((line) => line.text).join(''));
		if (exitCode !== null) {
			await browser.close();
			process.exit(exitCode);
		}
	}
}

main();
