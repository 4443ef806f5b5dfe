# The name is fixed, so that the bot keeps its volume when this folder is moved or renamed.
name: aniparty

services:
  bot:
    build: .
    env_file: .env
    environment:
      # A folder that .env names for use outside Docker would not be on the volume.
      ANIPARTY_DATA_DIR: /data
    volumes:
      - data:/data
    restart: unless-stopped
    init: true
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: json-file
      options:
        max-size: 10m
        max-file: "3"

volumes:
  data:
