// Offers the scene's windows, if it has more than one.

import { getState } from "./api.js";

export class WindowChooser {
	// chosen is called after the tab has been given another window.
	constructor(select, tab, chosen) {
		this.select = select;
		this.tab = tab;
		select.addEventListener("change", () => {
			tab.chooseWindow(select.selectedIndex + 1);
			chosen();
		});
	}

	async refresh() {
		const { status, body } = await getState(this.tab);
		if (status !== 200) {
			return;
		}
		const { select } = this;
		const labels = body.windows.map((title, i) => title || `Window ${i + 1}`);
		// Replacing the options would close the list, which may be open.
		if (labels.length !== select.length || labels.some((label, i) => label !== select.options[i].textContent)) {
			select.replaceChildren(...labels.map((label) => new Option(label)));
		}
		select.selectedIndex = this.tab.window - 1;
		select.hidden = labels.length < 2;
	}
}
