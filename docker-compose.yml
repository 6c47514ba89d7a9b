services:
  chromalex:
    build: .
    init: true
    restart: unless-stopped
    # Published on this machine only, so no token is asked for.
    # Before publishing on any other address, remove CHROMALEX_NO_TOKEN.
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      CHROMALEX_NO_TOKEN: "true"
    volumes:
      - chromalex-data:/data

volumes:
  chromalex-data:
