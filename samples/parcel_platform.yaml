# An architecture: `kind` picks each shape and colour, and `children` makes a container.
title: Parcel tracking platform
direction: right

styles:
  async: {line: dashed}

nodes:
  recipient: {label: Recipient, kind: person}
  courier: {label: Courier, kind: person}
  apps:
    label: Apps
    children:
      site: {label: Tracking site, kind: frontend, owner: web}
      scanner: {label: Scanner app, kind: frontend, owner: mobile}
  backend:
    label: Backend
    children:
      tracking: {label: Tracking API, kind: service, owner: parcels}
      intake: {label: Scan intake, kind: service, owner: parcels}
      parcels: {label: Parcels, kind: database, tooltip: Scans are kept for 90 days}
      events: {label: Scan events, kind: queue}
      notifier: {label: Notifier, kind: service, owner: messaging}
  sms: {label: SMS gateway, kind: external}

edges:
  - recipient -> site
  - courier -> scanner
  - site -> tracking: HTTPS
  - scanner -> intake: gRPC
  - tracking -> parcels: reads
  - intake -> parcels: writes
  - intake -> events: {label: publishes, style: async}
  - events -> notifier: {style: async}
  - notifier -> sms: sends

# `drawd build --export html` makes a page that plays these step by step.
tours:
  A parcel is scanned:
    - courier -> scanner: The courier scans the label at the door.
    - scanner -> intake -> parcels: The scan is checked, and stored with the parcel.
    - intake -> events -> notifier: The notifier hears of it through a queue, so a slow gateway holds up no scan.
    - notifier -> sms: The recipient gets a text message.
  Where is my parcel?:
    - recipient -> site: The recipient opens the link in the text message.
    - site -> tracking -> parcels: The site asks for the parcel's latest scans.
    - parcels: Scans are kept for 90 days. After that, the link shows only that the parcel arrived.
