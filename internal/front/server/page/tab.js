// What this tab remembers across a reload: the token, its name as a viewer, and the window that it shows.

export class Tab {
	constructor() {
		this.token = recall("token") || "";
		this.window = Number(recall("window")) || 1;
		this.name = recall("name") || randomName();
		remember("name", this.name);
		this.takeToken();
	}

	// takeToken moves a token out of the address bar, where anybody who sees the screen could read it.
	// It reports whether there was one.
	takeToken() {
		const token = new URLSearchParams(location.hash.slice(1)).get("token");
		if (token === null) {
			return false;
		}
		this.token = token;
		if (remember("token", token)) { // Without storage, only the address can carry it through a reload.
			history.replaceState(null, "", location.pathname + location.search);
		}
		return true;
	}

	chooseWindow(number) {
		this.window = number;
		remember("window", number);
	}
}

// A page that comes over plain HTTP from another machine has no crypto.randomUUID.
function randomName() {
	return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Storage throws in a browser that is set to keep no data for sites.
function recall(key) {
	try {
		return sessionStorage.getItem(`tandem.${key}`);
	} catch {
		return null;
	}
}

function remember(key, value) {
	try {
		sessionStorage.setItem(`tandem.${key}`, value);
		return true;
	} catch {
		return false;
	}
}
