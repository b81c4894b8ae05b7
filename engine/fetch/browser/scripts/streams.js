// An EventSource that is fed over a socket, since the relay can answer a request only all at once.
// It does not reconnect, which would repeat a search.

window.EventSource = class EventSource extends EventTarget {
  static CONNECTING = 0;
  static OPEN = 1;
  static CLOSED = 2;
  readyState = 0;
  #socket;
  #unread = "";
  #event = { event: "", data: [], id: "" };

  constructor(address) {
    super();
    this.url = new URL(address, document.baseURI).href.split("#")[0];
    this.#socket = new WebSocket(this.url.replace(/^http/, "ws"), "formdiver-events");
    this.#socket.onopen = () => this.#tell(new Event("open"), 1);
    this.#socket.onclose = () => this.#tell(new Event("error"), 2);
    this.#socket.onmessage = ({ data }) => {
      const lines = (this.#unread + data).split(/\r\n|\n|\r(?!$)/);
      this.#unread = lines.pop();
      for (const line of lines) this.#read(line);
    };
  }

  close() {
    this.readyState = 2;
    this.#socket.close();
  }

  #read(line) {
    const [, name, value] = line.match(/^([^:]*):? ?(.*)/s);
    const { event, data, id } = this.#event;
    if (name === "data") data.push(value);
    if (name === "event" || name === "id") this.#event[name] = value;
    if (line) return;
    this.#event = { event: "", data: [], id };
    const said = { data: data.join("\n"), lastEventId: id, origin: new URL(this.url).origin };
    if (data.length) this.#tell(new MessageEvent(event || "message", said), 1);
  }

  #tell(event, state) {
    if (this.readyState === 2) return;
    this.readyState = state;
    this.dispatchEvent(event);
    if (["open", "message", "error"].includes(event.type)) this[`on${event.type}`]?.(event);
  }
};
