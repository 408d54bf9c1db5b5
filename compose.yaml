# Riffle, Label Studio and PostgreSQL. Start by copying .env.example to .env; see docs/deployment.md.
name: riffle

x-riffle: &riffle
  restart: unless-stopped
  init: true
  ports: ["127.0.0.1:8400:8400"]
  volumes: ["riffle:/data"]
  networks:
    default:
      aliases: [riffle.internal] # Label Studio refuses a webhook to a host without a dot
  environment:
    LABEL_STUDIO_URL: http://label-studio:8080
    LABEL_STUDIO_API_KEY: ${LABEL_STUDIO_API_KEY:?copy .env.example to .env and fill it in}
    LABEL_STUDIO_PUBLIC_URL: ${LABEL_STUDIO_PUBLIC_URL:-http://localhost:8080}
    RIFFLE_URL: http://riffle.internal:8400
    RIFFLE_PUBLIC_URL: ${RIFFLE_PUBLIC_URL:-}
    RIFFLE_NOTIFY_URL: ${RIFFLE_NOTIFY_URL:-}
    RIFFLE_ALLOWED_MODELS: ${RIFFLE_ALLOWED_MODELS:-}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    RIFFLE_ALLOWED_URLS: ${RIFFLE_ALLOWED_URLS:-}
  depends_on:
    label-studio:
      condition: service_healthy

services:
  riffle:
    <<: *riffle
    profiles: [cpu]
    build: .

  riffle-gpu:
    <<: *riffle
    profiles: [gpu]
    build:
      context: .
      args:
        TORCH: ${TORCH_CUDA:-cu130}
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }

  label-studio:
    image: heartexlabs/label-studio:1.23.2
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["label-studio:/label-studio/data"]
    environment:
      DJANGO_DB: default
      POSTGRE_HOST: postgres
      POSTGRE_PORT: "5432"
      POSTGRE_NAME: label_studio
      POSTGRE_USER: label_studio
      POSTGRE_PASSWORD: ${POSTGRES_PASSWORD:?copy .env.example to .env and fill it in}
      LABEL_STUDIO_USERNAME: ${LABEL_STUDIO_USERNAME:-lead@example.com}
      LABEL_STUDIO_PASSWORD: ${LABEL_STUDIO_PASSWORD:?copy .env.example to .env and fill it in}
      LABEL_STUDIO_USER_TOKEN: ${LABEL_STUDIO_API_KEY}
      LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN: "true"
      LABEL_STUDIO_DISABLE_SIGNUP_WITHOUT_LINK: "true"
      LABEL_STUDIO_HOST: ${LABEL_STUDIO_PUBLIC_URL:-}
      CSRF_TRUSTED_ORIGINS: ${LABEL_STUDIO_PUBLIC_URL:-}
      TASK_LOCK_TTL: "900" # an abandoned tab would otherwise hold its task for a day
      # Webhooks may reach 172.16.0.0/12, where Docker puts this network, and no other private range.
      USE_DEFAULT_BANNED_SUBNETS: "false"
      USER_ADDITIONAL_BANNED_SUBNETS: 0.0.0.0/8,10.0.0.0/8,100.64.0.0/10,127.0.0.0/8,169.254.0.0/16,192.0.0.0/24,192.168.0.0/16,198.18.0.0/15,224.0.0.0/3,::/127,::ffff:0:0/96,::ffff:0:0:0/96,64:ff9b::/32,2001::/32,2002::/16,fc00::/7,fe80::/10,ff00::/8
      COLLECT_ANALYTICS: "false"
      SENTRY_DSN: ""
      FRONTEND_SENTRY_DSN: ""
      LATEST_VERSION_CHECK: "false"
      FEATURE_FLAGS_OFFLINE: "true"
    healthcheck:
      test: [CMD, python3, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8080); c.request('GET', '/health'); assert c.getresponse().status == 200"]
      interval: 10s
      start_period: 5m
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: label_studio
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, label_studio]
      interval: 5s
      start_period: 1m

volumes:
  riffle:
  label-studio:
  postgres:
