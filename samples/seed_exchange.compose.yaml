name: seed-exchange

x-drawd:
  title: Seed exchange
  region: eu-north

x-app: &app
  image: registry.example.com/seeds/app:${APP_VERSION:-2.4}
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://seeds:${DB_PASSWORD}@db/seeds
  x-drawd: {owner: growers}

services:
  proxy:
    image: caddy:2
    ports: ["80:80", "443:443"]
    networks: [edge]
    depends_on: [shop, api]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro

  shop:
    build: ./shop
    networks: [edge]
    depends_on: [api]
    x-drawd: {kind: frontend, owner: storefront}

  api:
    <<: *app
    networks: [edge, backend]
    deploy: {replicas: 3}
    depends_on:
      db: {condition: service_healthy}
      cache: {condition: service_started}
      jobs: {condition: service_started}

  mailer:
    <<: *app
    command: [seeds, mail]
    networks: [backend]
    depends_on: [jobs]

  db:
    image: postgres:17
    networks: [backend]
    volumes:
      - catalogue:/var/lib/postgresql/data

  cache:
    image: valkey/valkey:8
    networks: [backend]

  jobs:
    image: rabbitmq:4
    networks: [backend]

networks:
  edge:
  backend:
    internal: true

volumes:
  catalogue:
