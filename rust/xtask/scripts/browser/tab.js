// A program that aborts has this exit code.
const CRASHED = 134;

// One run of the game. What it prints, and its end, wait here until `news` is called.
class Tab {
	#sharesProcess;
	#lines = [];
	#exitCode = null;
	#wake = () => {};

	static async open(context, address, how, sharesProcess) {
		const tab = new Tab();
		tab.#sharesProcess = sharesProcess;
		tab.page = await context.newPage();
		tab.devTools = await context.newCDPSession(tab.page);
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
		return this.#end(CRASHED, this.#sharesProcess ? silence : crash);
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

module.exports = { Tab };
