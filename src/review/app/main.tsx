import { render } from 'preact';
import { MarkApp } from './mark/mark-app.js';
import { openPacket } from './packet.js';
import { ReviewApp } from './review/review-app.js';
import { serverApi, serverClip } from './server.js';
import './styles/base.css';
import './styles/tables.css';
import './styles/player.css';
import './styles/item.css';
import './styles/mark.css';

const root = document.getElementById('app')!;
const { app } = document.body.dataset;
root.replaceChildren();

if (app === 'mark') render(<MarkApp api={serverApi} clipOf={serverClip} />, root);
else if (app === 'packet') render(<ReviewApp {...openPacket()} />, root);
else render(<ReviewApp api={serverApi} clipOf={serverClip} />, root);
