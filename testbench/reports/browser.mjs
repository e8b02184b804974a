// Headless Chromium, driven by the DevTools protocol over a pipe.
import {spawn} from 'node:child_process';
import {EventEmitter, once} from 'node:events';
import {pathToFileURL} from 'node:url';

export class Browser {
  #process;
  #events = new EventEmitter();
  #lastId = 0;

  constructor(profile) {
    const flags = [
      '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync', '--hide-scrollbars', '--remote-debugging-pipe',
      '--host-resolver-rules=MAP * ~NOTFOUND', `--user-data-dir=${profile}`,
    ];
    if (process.getuid() === 0) flags.push('--no-sandbox');
    this.#process = spawn('chromium', flags, {stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe']});
    process.on('exit', () => this.#process.kill());
    let log = '';
    this.#process.stderr.on('data', text => { log += text; });
    this.#process.on('exit', () => { throw new Error(`Chromium stopped:\n${log}`); });
    let unread = '';
    this.#process.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      for (const message of messages.map(each => JSON.parse(each)))
        this.#events.emit(message.id ? `reply ${message.id}` : `${message.sessionId} ${message.method}`, message);
    });
  }

  async #send(method, params, sessionId) {
    const id = ++this.#lastId;
    this.#process.stdio[3].write(`${JSON.stringify({id, method, params, sessionId})}\0`);
    const [{result, error}] = await once(this.#events, `reply ${id}`);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  // The tab's `problems` list everything that the page logs, throws or requests.
  async open(file) {
    const url = pathToFileURL(file).href;
    const {targetId} = await this.#send('Target.createTarget', {url: 'about:blank'});
    const {sessionId} = await this.#send('Target.attachToTarget', {targetId, flatten: true});
    const send = (method, params) => this.#send(method, params, sessionId);
    const problems = [];
    const on = (event, handle) => this.#events.on(`${sessionId} ${event}`, ({params}) => handle(params));
    on('Runtime.exceptionThrown', ({exceptionDetails: {exception, text}}) => problems.push(`error: ${exception?.description ?? text}`));
    on('Runtime.consoleAPICalled', ({args}) => problems.push(`console: ${args.map(each => each.value ?? each.description)}`));
    on('Log.entryAdded', ({entry}) => problems.push(`console: ${entry.text}`));
    on('Network.requestWillBeSent', ({request}) => {
      if (request.url !== url && !request.url.startsWith('data:')) problems.push(`request: ${request.url}`);
    });
    await Promise.all(['Runtime', 'Log', 'Network', 'Page'].map(domain => send(`${domain}.enable`)));
    await send('Emulation.setDeviceMetricsOverride', {width: 1280, height: 900, deviceScaleFactor: 1, mobile: false});
    await Promise.all([once(this.#events, `${sessionId} Page.loadEventFired`), send('Page.navigate', {url})]);
    return {
      problems, send,
      // Calls a function in the page.
      async call(inPage, ...args) {
        const expression = `(${inPage})(...${JSON.stringify(args)})`;
        const {result, exceptionDetails} = await send('Runtime.evaluate', {expression, returnByValue: true, awaitPromise: true});
        if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
        return result.value;
      },
      close: () => this.#send('Target.closeTarget', {targetId}),
    };
  }

  async close() {
    this.#process.removeAllListeners('exit');
    await Promise.all([once(this.#process, 'exit'), this.#send('Browser.close')]);
  }
}
