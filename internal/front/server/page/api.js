// The server's routes. The token travels only in headers, since URLs end up in logs and histories.

// canBeSent is false for a token that a browser would refuse to put in a header.
export function canBeSent(token) {
	return /^[\w.~-]+$/.test(token);
}

export function getState(tab) {
	const patience = 10000; // These are milliseconds.
	return request(tab, "GET", "state", AbortSignal.timeout(patience));
}

// reset has no time limit, since the kernels are compiled again.
export function reset(tab) {
	return request(tab, "POST", "reset", null);
}

// request gives the status and the JSON of the answer. The status is 0 if none came, or if it was not Tandem's.
async function request(tab, method, route, signal) {
	try {
		const headers = { Authorization: `Bearer ${tab.token}` };
		const response = await fetch(`api/v1/${route}`, { method, headers, signal, cache: "no-store" });
		return { status: response.status, body: await response.json() };
	} catch {
		return { status: 0, body: {} };
	}
}

export function openSocket(tab) {
	const url = new URL("api/v1/view", location.href);
	url.protocol = url.protocol.replace("http", "ws");
	url.search = new URLSearchParams({ page: tab.name, window: tab.window });
	const socket = new WebSocket(url, ["tandem", `token.${tab.token}`]);
	socket.binaryType = "arraybuffer";
	return socket;
}

// parseMessage gives the JSON of a message from the socket. That of a binary one gains its bytes, as data.
export function parseMessage(message) {
	if (typeof message === "string") {
		return JSON.parse(message);
	}
	const length = new DataView(message).getUint32(0, true);
	const header = JSON.parse(new TextDecoder().decode(new Uint8Array(message, 4, length)));
	return { ...header, data: new Uint8Array(message, 4 + length) };
}
