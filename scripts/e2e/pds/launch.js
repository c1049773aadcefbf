// Runs a Bluesky data server and a private DID directory, configured by PDS_* variables.
import { createServer } from 'node:http'
import { env } from 'node:process'
import { URL } from 'node:url'
import { PDS } from '@atproto/pds'
import directory from '@did-plc/server'

/**
 * Starts a service on loopback. Left alone, each would listen on every interface.
 * @param {{app: import('node:http').RequestListener, start(): Promise<unknown>}} service
 * @returns {Promise<unknown>}
 */
function startOnLoopback(service) {
  const listen = (/** @type {number} */ port) => createServer(service.app).listen(port, '127.0.0.1')
  Object.assign(service.app, { listen })
  return service.start()
}

const port = Number(new URL(env.PDS_DID_PLC_URL ?? '').port)
await startOnLoopback(directory.PlcServer.create({ db: directory.Database.mock(), port }))
await startOnLoopback(await PDS.fromEnv())
